"""Moves labels and rules between the home section and World when the site's country changes."""

from statistics import fmean

from newsblaster.store import effective_labels, samples
from newsblaster.store.archive import Archive
from pipeline.classify.records import Task

MIN_HOME_PROBABILITY = 0.5


def follow_country(archive: Archive, task: Task, world: str) -> None:
    """Remembers what each label and rule was, and restores it when its country returns."""
    if _get_country(archive) == task.country or world not in task.labels:
        return
    with archive.transaction():
        former = _get_country(archive)
        # If the former home section stays in the config as an ordinary one, it keeps its labels.
        former_home = world if former.lower() in task.labels else former.lower()
        names = {"task": task.id, "former": former, "former_home": former_home, "world": world}
        names |= {"country": task.country, "home": task.home or world}
        _move_labels(archive, names)
        _move_rules(archive, names)
        effective_labels.rename_category(archive, task.id, former_home, world)
        archive.db.execute("UPDATE site_country SET code = ?", (task.country,))


def _get_country(archive: Archive) -> str:
    return str(archive.value("SELECT code FROM site_country"))


def _move_labels(archive: Archive, names: dict[str, str]) -> None:
    archive.db.execute(
        """INSERT OR IGNORE INTO moved_labels SELECT id, :former, label != :world FROM labels
        WHERE task = :task AND label IN (:former_home, :world) AND status != 'rejected'""",
        names,
    )
    query = "SELECT id, item, country, was_home FROM moved_labels JOIN labels USING (id)"
    for label_id, story, country, was_home in archive.db.execute(query).fetchall():
        is_home = was_home if country == names["country"] else _happens_in(archive, story, names["country"])
        label = names["home" if is_home else "world"]
        archive.db.execute("UPDATE OR IGNORE labels SET label = ? WHERE id = ?", (label, label_id))


def _move_rules(archive: Archive, names: dict[str, str]) -> None:
    for query in (
        """INSERT OR REPLACE INTO moved_rules SELECT word, :former FROM rules
        WHERE task = :task AND label = :former_home AND label != :world""",
        "UPDATE rules SET label = :world WHERE task = :task AND label = :former_home",
        """UPDATE rules SET label = :home WHERE task = :task AND label = :world
        AND word IN (SELECT word FROM moved_rules WHERE country = :country)""",
        "DELETE FROM moved_rules WHERE country = :country",
    ):
        archive.db.execute(query, names)


def _happens_in(archive: Archive, story: str, country: str) -> bool:
    from pipeline.names.places import country_of_url, locate
    from pipeline.text.languages import detect_language

    probabilities = []
    for article in samples.get_samples(archive, "story", [story]).get(story, []):
        language = detect_language(article.title, article.text, article.language)
        countries = locate(article.title, article.text, language, country_of_url(article.url))
        probabilities.append(countries.get(country, 0))
    return fmean(probabilities or [0]) > MIN_HOME_PROBABILITY
