"""Stories, and queries that the served search and the static one must answer alike."""

LONG_TEXT = "The lead.\n" + " ".join(f"w{n}" for n in range(300)) + " said Dr. Fauci’s office on Monday."
QUAKE, MUNICH, FLOOD, SEOUL = (
    "東京で強い地震が発生",
    "Bayern München siegt",
    "น้ำท่วมกรุงเทพ",
    "서울에서 지진이 발생",
)
HINDI, GRID = "काम शुरू", "Harry gave me a pot"

SHOWN_CASES = [
    ("地震", [QUAKE]),
    ("東京 発生", [QUAKE]),
    ("震地", []),
    ("ท่วม", [FLOOD]),
    ("ท้วม", []),
    ("지진", [SEOUL]),
    ("काम", [HINDI]),
    ("कम", []),
    ("Muenchen", [MUNICH]),
    ("munchen", [MUNICH]),
    ("MÜNCHEN", [MUNICH]),
    ('"Bayern Muenchen"', [MUNICH]),
    ("poet", []),
    ("Harris", []),
    ("Merkel", []),
    ("a giraffe", []),
    ("pot giraffe", []),
    ("the pots", [GRID]),
    ("solar panel", [GRID]),
    ("“solar panels”", [GRID]),
    ('"panels solar"', []),
    ("sol", []),
    ("sol*", [GRID]),
    ("Harry's", [GRID]),
    ("?", []),
]


def add_stories(room):
    room.story(title="Fauci speaks")
    room.night()
    grid = room.story(title=GRID, shows=[levee := room.photo()])
    room.story(title="Reprint", outlet="Herald", shows=[levee], caption="A dyke.")
    for title in QUAKE, MUNICH, FLOOD, SEOUL, HINDI:
        room.story(title=title)
    heron = {"shows": [room.photo(event="crime")], "caption": "A heron wades."}
    room.story(title="Briefing", text=LONG_TEXT, outlet="Courier", authors=("Inés Núñez",), **heron)
    room.label(room.story(title="Terse", text=LONG_TEXT, max_snippet=30), "section", "sports")
    room.story(title="Silent", text=LONG_TEXT, max_snippet=0, language="fr")
    room.night()
    for text in "More.", "Still more.", "The town buys solar panels.":  # the last is only under "What's new"
        room.report(grid, title=GRID, text=text)
    room.tell(grid)
    room.night()
