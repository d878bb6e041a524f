"""What is the same whatever the news."""

from newsblaster.site.assets import assets
from newsblaster.site.press import Press, Sheets


def fixtures(press: Press, _: str) -> Sheets:
    return Sheets({**assets(press.config)})
