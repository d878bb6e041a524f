"""The tasks that a new installation starts with."""

from dataclasses import replace

from pipeline.classify.records import Category, Task

UNITED_STATES = "US"
US_LABEL, WORLD_LABEL = "us", "world"
HOME_DESCRIPTION = "News from inside {}: its government, courts, crime, weather and life."


def _make_categories(*rows: tuple[str, str, str]) -> tuple[Category, ...]:
    return tuple(Category(*row) for row in rows)


SECTION = Task(
    "section",
    "Section",
    "story",
    _make_categories(
        (US_LABEL, "U.S.", HOME_DESCRIPTION.format("the United States")),
        (WORLD_LABEL, "World", "Events abroad, foreign governments, wars and international affairs."),
        ("finance", "Finance", "Business, stock markets, earnings, the economy and household money."),
        ("entertainment", "Entertainment", "Movies, TV shows, music, theater, literature, art and stars."),
        ("scitech", "Science/Technology", "Scientific discoveries, medicine, space, software and gadgets."),
        ("sports", "Sports", "Matches, tournaments, teams, players and coaches."),
    ),
    country=UNITED_STATES,
    home=US_LABEL,
)
GENRE = Task(
    "genre",
    "Genre",
    "article",
    _make_categories(
        ("news", "News", "A report, an analysis, an interview, a review or live coverage."),
        ("opinion", "Opinion", "A column or an editorial that argues its writer's view."),
        ("promotion", "Promotion", "A sponsored post, a shopping deal, a buying guide or a betting offer."),
        ("filler", "Filler", "A horoscope, puzzle answers, lottery numbers, a schedule or a quiz."),
    ),
)
SETTING = Task(
    "setting",
    "Setting",
    "photo",
    _make_categories(
        ("indoor", "Indoor", "A scene inside a room, a hall, a tent or a vehicle."),
        ("outdoor", "Outdoor", "A scene in the open air, such as a street, a landscape or an open stadium."),
    ),
)
EVENT = Task(
    "event",
    "Event",
    "photo",
    _make_categories(
        ("politics", "Politics", "Leaders and lawmakers at work, election campaigns, votes and diplomacy."),
        ("struggle", "Struggle", "Wars, terror attacks, demonstrations, riots, walkouts and refugees."),
        ("disaster", "Disaster", "Earthquakes, storms, floods, fires, crashes, outbreaks and famines."),
        ("crime", "Crime", "Murders, thefts and other offenses, the police, suspects, courts and jails."),
        ("other", "Other", "Sports, the arts, business, science, wildlife and everyday life."),
    ),
)
DISASTER = Task(
    "disaster",
    "Disaster",
    "photo",
    _make_categories(
        ("affected_people", "Affected people", "People who were hurt, bereaved or driven from their homes."),
        (
            "workers_responding",
            "Workers responding",
            "Emergency crews, doctors, troops or helpers on the job.",
        ),
        ("wreckage", "Wreckage", "Ruined houses, wrecked vehicles and ravaged land, rather than people."),
        ("other", "Other", "A distant storm, blaze or eruption, a map, or an official briefing."),
    ),
    parent=("event", "disaster"),
)
POLITICS = Task(
    "politics",
    "Politics",
    "photo",
    _make_categories(
        ("meeting", "Meeting", "Leaders holding talks, shaking hands or sitting in session together."),
        ("announcement", "Announcement", "Someone giving a speech, briefing reporters or debating."),
        ("politician_photographed", "Politician photographed", "A politician in a portrait or on the move."),
        ("civilians", "Civilians", "Ordinary people voting, cheering or watching."),
        ("military", "Military", "Troops, honor guards, tanks, warships and warplanes."),
        ("other", "Other", "Government buildings, ballot papers, posters and other objects."),
    ),
    parent=("event", "politics"),
)

DEFAULT_TASKS: tuple[Task, ...] = (SECTION, GENRE, SETTING, EVENT, DISASTER, POLITICS)


def make_section_task(country: str, language: str) -> Task:
    """Returns the sections of a site in that country, with the home section named in that language."""
    if (country, language.partition("-")[0]) == (UNITED_STATES, "en"):
        return SECTION
    from babel import Locale

    default, *others = SECTION.categories
    english_name = Locale("en").territories[country]
    home = Category(
        country.lower(),
        Locale.parse(language, sep="-").territories.get(country, english_name),
        default.description if country == UNITED_STATES else HOME_DESCRIPTION.format(english_name),
    )
    return replace(SECTION, categories=(home, *others), country=country, home=home.id)
