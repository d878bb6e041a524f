"""The pages of people and places, and what a story's and a photo's page say of names and coverage."""

import random
import shutil

import pytest

from newsblaster import labelling
from newsblaster.errors import InputError
from newsblaster.site import paths
from newsblaster.site.coverage_chart import build_chart
from newsblaster.store import label_decisions, names, publication_times, stories
from tests.newsblaster.site.reader import contents, faults, page, text

ADA = "person/ada-okoro.html"


def name_article(room, *people, places=()):
    """Gives names to the newest article."""
    found = [names.make("person", name) for name in people] + [names.make("place", name) for name in places]
    names.save(room.archive, f"a{room.archive.value('SELECT max(id) FROM articles')}", found)


def story_about(room, *people, places=(), **fields):
    story = room.story(**fields)
    name_article(room, *people, places=places)
    return story


def correct(room, photo, task, typed):
    proposed = labelling.validate_label(room.archive, room.config.tasks, photo, task, typed)
    return labelling.add_editor_labels(room.archive, room.config.tasks, [proposed])


def effective(room, photo):
    return [(name.kind, name.name) for name in names.get_effective(room.archive, photo)]


def test_a_name_has_a_page_while_it_recurs(room):
    photo = room.photo()
    names.save(room.archive, photo, [names.make("person", "Ada Okoro")])
    first = story_about(room, "Ada Okoro", "Ben Okoro", shows=[photo], title="First")
    story_about(room, "Ada Okoro", outlet="<Herald>")
    room.night()
    assert not (room.output / ADA).exists()

    third = story_about(room, "ADA ÓKORO")
    room.night()
    assert text(room.output, ADA, "//h1") == "Ada Okoro"
    assert {f"../{paths.story(first)}", f"../{paths.photo(photo)}"} <= set(
        page(room.output, ADA).xpath("//@href")
    )
    assert [cell.text_content() for cell in page(room.output, ADA).xpath("//table//th | //table//td")] == [
        *("Date", "Gazette", "<Herald>"),
        *("Mar 1, 2024", "1", "1"),
        *("Mar 2, 2024", "1", "0"),
    ]
    assert page(room.output, paths.NAMES).xpath("//main//@href") == [ADA]
    for linking in paths.story(first), paths.photo(photo):
        assert f"../{ADA}" in page(room.output, linking).xpath("//@href")

    room.archive.db.execute("UPDATE articles SET story = NULL WHERE story = ?", (third,))  # as if withdrawn
    room.label(first, "section", "sports")
    room.publish()
    assert f"../{paths.story(third)}" not in page(room.output, ADA).xpath("//@href")

    room.remove_story(third)
    room.publish()
    assert not (room.output / ADA).exists()
    assert not faults(room.output)


def test_a_story_says_who_was_first_and_who_is_absent(room):
    story = room.tell(room.report(room.report(outlet="Early"), outlet="Late"))
    other = room.story(outlet="Absent")
    room.story(outlet="Sporting", section="sports")
    room.night()
    room.story(outlet="Tomorrow")
    room.night()
    assert text(room.output, paths.story(story), "//*[@class='first-reports']//a") == "Early"
    assert text(room.output, paths.story(story), "//*[@class='absent']") == "Absent"

    room.label(other, "section", "sports")
    room.publish()
    assert not text(room.output, paths.story(story), "//*[@class='absent']")


@pytest.mark.parametrize(
    ("published", "precision", "first"),
    [
        ("2024-02-20T09:01:00+00:00", "time", ["A"]),
        ("2024-02-20T09:00:00+00:00", "time", ["A", "B"]),
        ("2024-02-20T00:00:00+00:00", "day", ["A", "B"]),
        ("2024-02-19T00:00:00+00:00", "day", ["B"]),
        ("2024-02-20T15:00:00+00:00", "local time", ["A", "B"]),
        (None, "time", ["A", "B"]),
    ],
)
def test_an_outlet_is_first_only_if_the_times_show_it(room, published, precision, first):
    story = room.tell(room.report(room.report(outlet="A"), outlet="B"))
    update = "UPDATE articles SET published = ?, precision = ? WHERE outlet = ?"
    room.archive.db.executemany(
        update, [("2024-02-20T09:00:00+00:00", "time", "A"), (published, precision, "B")]
    )
    assert [report.outlet for report in publication_times.get_first_reports(room.archive, story)] == first


def test_a_long_chart_goes_by_month_and_joins_the_smaller_outlets():
    chart = build_chart([("2019-01-01", "Old", 99), *(("2024-03-05", f"O{n}", n) for n in range(1, 9))])
    assert chart.outlets == ["O8", "O7", "O6", "O5", "O4", None]
    assert (len(chart.stacks), chart.stacks["2024-03"]) == (36, [8, 7, 6, 5, 4, 6])


def test_names_are_corrected_and_corrections_undone(room):
    room.story(shows=[photo := room.photo()])
    names.save(room.archive, photo, [names.make("person", "Ada Okoro"), names.make("country", "FR")])
    found = effective(room, photo)
    decided = [
        *correct(room, photo, "wrong-person", "ada  ókoro"),
        *correct(room, photo, "missing-country", "Germany"),
        *correct(room, photo, "missing-country", "es"),
        *correct(room, photo, "missing-country", "Germany"),
        *correct(room, photo, "Missing place", "Hamburg"),
        *correct(room, photo, "missing-agency", "REUTERS"),
    ]
    assert effective(room, photo) == [
        ("place", "Hamburg, Germany"),
        ("country", "Germany"),
        ("agency", "Reuters"),
    ]
    for _, task, label in names.get_corrections(room.archive):  # as when an export is imported
        assert not correct(room, photo, task, label)
    room.night()
    assert text(room.output, paths.photo(photo), "//section[contains(@class, 'names')]//dd") == (
        "Hamburg, Germany Germany Reuters"
    )

    labelling.undo_decisions(room.archive, room.config.tasks, label_decisions.get_span(room.archive, decided))
    assert effective(room, photo) == found


@pytest.mark.parametrize(
    ("task", "typed"),
    [
        ("missing-person", "../"),
        ("missing-person", "x" * 81),
        ("wrong-place", "a\0"),
        ("missing-country", "Narnia"),
    ],
)
def test_what_is_no_name_is_refused(room, task, typed):
    with pytest.raises(InputError, match="is not a"):
        correct(room, room.photo(), task, typed)


def test_publishing_changed_names_gives_the_site_that_publishing_everything_would(room):
    rng, story_ids, photo_ids = random.Random(3), [], []
    people = ["Ada Okoro", "Ada Ókoro", "Ben Okoro", "Cy Lund", "Di Roy"]

    def rename_photo(photo=None):
        found = [names.make("person", rng.choice(people)), names.make("country", rng.choice(["FR", "MT"]))]
        names.save(room.archive, photo or rng.choice(photo_ids), found)

    def new_story():
        photo_ids.append(room.photo())
        story_ids.append(room.story(shows=photo_ids[-1:], outlet=rng.choice("ABCD")))
        name_article(room, rng.choice(people), places=[rng.choice(["France", "Paris, France"])])
        rename_photo(photo_ids[-1])

    def merge():
        survivor, retired = sorted(rng.sample(story_ids, 2))
        story_ids.remove(retired)
        stories.merge(room.archive, retired, survivor)
        room.tell(survivor)

    events = [
        merge,
        rename_photo,
        lambda: name_article(room, rng.choice(people)),
        lambda: room.tell(room.report(rng.choice(story_ids), "Later", "E")),
        lambda: room.label(rng.choice(photo_ids), "missing-person", rng.choice(people)),
        lambda: room.label(rng.choice(photo_ids), "wrong-country", "FR"),
        lambda: room.label(rng.choice(story_ids), "section", "sports"),
        lambda: room.remove_photo(photo_ids.pop(rng.randrange(len(photo_ids)))),
        lambda: room.remove_story(story_ids.pop(rng.randrange(len(story_ids)))),
    ]
    for _ in range(10):
        new_story()
    room.night()
    for event in rng.sample(events, len(events)):
        event()
        room.publish()
    room.night()

    def all_but_search():
        return {
            p: content
            for p, content in contents(room.output).items()
            if "search/" not in p and p != paths.STAMP
        }

    step_by_step = all_but_search()
    assert {ADA, "place/france.html"} <= step_by_step.keys()
    assert not faults(room.output)
    shutil.rmtree(room.output)
    room.publish()
    assert all_but_search() == step_by_step
