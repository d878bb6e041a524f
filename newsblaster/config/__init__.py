"""The user's config.toml."""

from newsblaster.config.loading import load_config
from newsblaster.config.schema import Config

__all__ = ["Config", "load_config"]
