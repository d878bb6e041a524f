"""The sample outlets and their articles, read from the data files beside this one."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel

HERE = Path(__file__).parent


class DemoOutlet(BaseModel, extra="forbid"):
    id: str
    name: str
    section: str | None = None
    listing: str
    figure: str
    image_size: tuple[int, int]
    image_format: str = "jpeg"
    reporters: list[str]


class DemoArticle(BaseModel, extra="forbid"):
    section: str
    story: str
    outlet: str
    reprinted_by: str | None = None
    hours_ago: float
    title: str
    captions: dict[str, str] = {}  # by the name of a photo or a scene
    text: str

    @property
    def day(self) -> int:
        return 1 if self.hours_ago > 12 else 2

    @property
    def path(self) -> str:
        """The article's path. It has no date, so that a later run finds the same addresses."""
        words = re.findall(r"[a-z0-9]+", self.title.lower().replace("'", ""))
        return f"{self.section}/{'-'.join(words)}"

    @property
    def paragraphs(self) -> list[str]:
        return [" ".join(paragraph.split()) for paragraph in self.text.split("\n\n")]


def read_toml(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text("utf-8"))


def load_outlets() -> dict[str, DemoOutlet]:
    return {key: DemoOutlet(id=key, **fields) for key, fields in read_toml(HERE / "outlets.toml").items()}


def load_articles() -> list[DemoArticle]:
    """Returns the articles, newest first."""
    articles = (
        DemoArticle(section=file.stem, story=story, **fields)
        for file in sorted((HERE / "stories").glob("*.toml"))
        for story, story_articles in read_toml(file).items()
        for fields in story_articles
    )
    return sorted(articles, key=lambda article: article.hours_ago)
