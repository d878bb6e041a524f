"""Articles that look alike, and whether they are about one event. All are model-written."""

from dataclasses import replace

import pytest

from pipeline.stories import cluster
from tests.pipeline.stories.samples import CHESS, FERRY, make_article


def results(outlet, company, profit):
    text = f"{company} reported a third-quarter profit of ${profit} million on Tuesday, ahead of forecasts."
    return make_article(outlet, f"{company} beats quarterly profit forecasts", text)


def death_notice(name, age):
    text = (
        f"{name} of Tannau died at home on Monday, aged {age}. The family will receive friends at the chapel."
    )
    return make_article("Gazette", f"In memory of {name}", text)


def closure(outlet, place, town):
    text = f"A {place} in {town} has been closed for urgent repairs after an inspection, the council said."
    return make_article(outlet, f"{town} {place} closed for urgent repairs", text)


def quake(outlet, dead, injured):
    text = (
        f"An earthquake in Veloria has killed {dead} people and injured {injured}, rescuers in Skarvik said."
    )
    return make_article(outlet, f"Veloria earthquake kills {dead}", text)


COMPANIES = ["Norvane", "Helixa", "Brightwater", "Kestrel", "Oakhurst", "Tessaro", "Lumera", "Dunmore"]


@pytest.mark.parametrize(
    "articles",
    [
        [results("Wire", company, 31 + 7 * number) for number, company in enumerate(COMPANIES)],
        [results("Wire", "Norvane", 31), results("Ledger", "Helixa", 52)],
        [death_notice("Edna Voss", 88), death_notice("Piet Haldane", 79), death_notice("Ruth Amani", 88)],
        [closure("Gazette", "bridge", "Leeds"), closure("Courier", "pool", "Sheffield")],
    ],
)
def test_one_template_with_other_names_makes_other_stories(encoders, articles):
    assert len(set(cluster(articles, encoders).stories)) == len(articles)


def test_a_second_report_finds_its_own_event_among_look_alikes(encoders):
    briefs = [results("Wire", company, 31 + 7 * number) for number, company in enumerate(COMPANIES)]
    report = make_article(
        "Ledger", "Norvane earns $31 million", "Norvane's quarterly profit was $31 million."
    )
    assert cluster([*briefs, report], encoders).stories == [*range(1, 9), 1]


@pytest.mark.parametrize("outlet", ["Wire", "Courier"])
def test_a_rising_death_toll_is_one_event(encoders, outlet):
    assert cluster([quake("Wire", 207, 450), quake(outlet, 290, 500)], encoders).stories == [1, 1]


def test_lightly_edited_copies_do_not_crowd_out_the_other_reports(encoders):
    copies = [
        replace(article, outlet=f"Outlet {number}", text=f"{article.text} (Wire{number})")
        for article in FERRY
        for number in range(20)
    ]
    assert cluster([*copies, CHESS], encoders).stories == [1] * 60 + [2]
