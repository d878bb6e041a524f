"""Validates the labels that readers and the editor give."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from unicodedata import normalize

from newsblaster.config.tasks import require_label, require_task
from newsblaster.errors import MAX_QUOTED_LENGTH, InputError
from newsblaster.identifiers import to_id
from newsblaster.store import (
    items,
    keywords,
    labels,
    names,
    photos,
    regrouping,
    stories,
    story_edits,
)
from newsblaster.store.archive import Archive
from pipeline.classify.records import Task

STORY_ADDRESS = re.compile(r"(?:^#?|story/)([0-9]{1,18})(?:\.html)?(?:[?#].*)?$")
THE_COUNTRY = "the country"  # the question of which one a photo is from


class ProposedLabel(NamedTuple):
    """A validated category for an item, or a correction to a photo's keywords or names or to a story."""

    item: str
    task: str
    label: str


def spell_task(typed: str) -> str:
    """Returns a typed task as the corrections' tasks are spelled, with hyphens."""
    return to_id(typed).replace("_", "-")


def validate_label(
    archive: Archive, tasks: Mapping[str, Task], item: str, task: str, label: str
) -> ProposedLabel:
    if (correction := spell_task(task)) in keywords.TASKS:
        return _validate_keyword(archive, item.strip().lower(), correction, label)
    if correction in names.TASKS:
        from newsblaster.labelling.names import spell_correction  # loads the gazetteer

        photo = require_item(archive, "photo", item)
        return ProposedLabel(photo, correction, spell_correction(archive, photo, correction, label))
    if correction == regrouping.SAME:
        older, newer = sorted(_require_story(archive, typed) for typed in (item, label))
        return ProposedLabel(str(newer), correction, str(older))
    if correction == regrouping.WRONG:
        return _validate_wrong_story(archive, item, _require_story(archive, label))
    found = require_task(tasks, task)
    category = require_label(found, label)
    return ProposedLabel(require_item(archive, found.subject, item), found.id, category)


def require_item(archive: Archive, subject: items.Subject, typed: str) -> str:
    if (item := items.resolve_id(archive, subject, typed.strip())) is None:
        raise InputError(f'The archive has no {subject} "{typed[:MAX_QUOTED_LENGTH]}".')
    return item


def _require_story(archive: Archive, typed: str) -> int:
    if not (address := STORY_ADDRESS.search(typed.strip())):
        raise InputError(
            f'"{typed[:MAX_QUOTED_LENGTH]}" is neither the address of a story on this site nor its number.'
        )
    return int(require_item(archive, "story", address[1]))


def _validate_wrong_story(archive: Archive, typed: str, story: int) -> ProposedLabel:
    article = require_item(archive, "article", typed)
    if regrouping.get_story(archive, article) != story:
        return ProposedLabel(article, regrouping.WRONG, str(story))
    if stories.count_articles(archive, story) == 1:
        raise InputError(f"Article {article} is the only one in story {story}, so it cannot be taken out.")
    return ProposedLabel(article, regrouping.WRONG, str(story_edits.get_original_story(archive, article)))


def _validate_keyword(archive: Archive, photo: str, task: str, typed: str) -> ProposedLabel:
    if not photos.exists(archive, photo):
        raise InputError(f'The archive has no photo "{photo[:MAX_QUOTED_LENGTH]}".')
    if not keywords.is_valid(word := " ".join(normalize("NFKC", typed).lower().split())):
        raise InputError(
            f'"{typed[:MAX_QUOTED_LENGTH]}" is not a keyword, which has up to four words and '
            f"{keywords.LONGEST} characters: letters, digits and hyphens."
        )
    if word not in (present.word for present in keywords.get_effective(archive, photo)):
        from pipeline.annotate.default.vocabulary import normalize_keyword

        word = normalized if keywords.is_valid(normalized := normalize_keyword(word)) else word
    return ProposedLabel(photo, task, word)


def get_effects(tasks: Mapping[str, Task], proposal: ProposedLabel) -> dict[str, str]:
    """Returns what a proposal sets for its item: a label for each task, or a correction."""
    if proposal.task in keywords.TASKS:
        return {f"keyword {proposal.label}": proposal.task}
    if proposal.task in names.TASKS:
        name = names.from_label(proposal.task, proposal.label)
        effects = {f"{name.kind} {name.key}": proposal.task}
        # A photo has one country, so adding one replaces any that was added before.
        return effects | ({THE_COUNTRY: name.key} if proposal.task == names.MISSING_COUNTRY else {})
    if proposal.task in regrouping.TASKS:
        return {f"story {proposal.label}": proposal.task}
    return dict(labels.implied_labels(tasks, proposal.task, proposal.label))


def get_lapsing(tasks: Mapping[str, Task], question: str, answer: str) -> list[str]:
    """Returns the questions that are open again once a question no longer has this answer."""
    if question == THE_COUNTRY:
        return [f"{names.COUNTRY} {answer}"]
    return labels.get_subtasks(tasks, question, answer) if question in tasks else []


def get_question(tasks: Mapping[str, Task], proposal: ProposedLabel) -> tuple[str, str]:
    """Returns the item and what a label decides for it. Only one label in force answers each question."""
    return proposal.item, proposal.task if proposal.task in tasks else next(
        iter(get_effects(tasks, proposal))
    )
