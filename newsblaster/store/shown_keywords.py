"""The keywords that readers see. Exports keep every stored keyword."""

from newsblaster.store import annotations, keywords
from newsblaster.store.archive import Archive
from newsblaster.store.keywords import EffectiveKeyword
from pipeline.annotate.default.roles import ROLES, is_supported


def get_by_photo(archive: Archive, photo: str) -> list[EffectiveKeyword]:
    """Returns the effective keywords, less any role that neither the caption nor the editor supports.

    Such a role comes from release 0.1.0, from a classic method, or from a caption that has since changed.
    """
    found = keywords.get_effective(archive, photo)
    if not any(keyword.word in ROLES for keyword in found):
        return found
    nouns = annotations.get_caption_terms(archive, photo).words
    return [keyword for keyword in found if keyword.accepted or is_supported(keyword.word, nouns)]
