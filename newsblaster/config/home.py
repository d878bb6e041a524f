"""Lays the config's changes over the sections of the site's own country."""

from dataclasses import replace

from newsblaster.config.tasks import TaskSettings, resolve_tasks
from pipeline.classify.records import Task
from pipeline.classify.taxonomy import SECTION, UNITED_STATES, US_LABEL, make_section_task


def resolve_site_tasks(settings: dict[str, TaskSettings], country: str, language: str) -> dict[str, Task]:
    section, changes = make_section_task(country, language), settings.get(SECTION.id, TaskSettings())
    if country != UNITED_STATES:
        changes = _retarget(changes, section)
    home = changes.renamed.get(section.home, section.home)
    if country == UNITED_STATES and home != US_LABEL and changes.describes(home):
        home = ""  # described anew, it is a category of the user's own
    settings = settings | {SECTION.id: changes}
    if US_LABEL not in changes.categories:
        settings = {key: _follow_home(task, section.home) for key, task in settings.items()}
    return resolve_tasks(settings, replace(section, home=home))


def _retarget(changes: TaskSettings, section: Task) -> TaskSettings:
    """Makes a renaming of `us` apply to the home section, and tells that from the user's own categories."""
    home, categories = section.home, dict(changes.categories)
    if changes.describes(home) and changes.renamed.get(US_LABEL) != home:
        raise ValueError(
            f'tasks.section.categories: your category "{home}" has the id of the home section, since '
            f'site.country is "{section.country}". Rename it, as in my_{home} = {{ formerly = "{home}", '
            f'description = "..." }}, and run once before you set the country. To describe the home section '
            f'itself, write {home} = {{ formerly = "us", description = "..." }}.'
        )
    for former, key in changes.renamed.items():
        if (category := categories[key]) and former == US_LABEL:
            categories[key] = category.model_copy(update={"formerly": home})
        elif category and former == home and category.description:
            categories[key] = category.model_copy(update={"formerly": ""})
    if US_LABEL in changes.removed:
        del categories[US_LABEL]
    return changes.model_copy(update={"categories": categories})


def _follow_home(task: TaskSettings, home: str) -> TaskSettings:
    is_under_us = task.under.lower() == f"{SECTION.id}.{US_LABEL}"
    return task.model_copy(update={"under": f"{SECTION.id}.{home}"}) if is_under_us else task
