"""What `newsblaster.open` gives to other programs."""

from newsblaster.api.reader import ArchiveReader

__all__ = ["ArchiveReader"]
