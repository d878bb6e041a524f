"""Model-written articles about events that never happened."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from pipeline.stories import StoryArticle

NOON = datetime(2026, 3, 10, 12, tzinfo=UTC)


def make_article(outlet, title, *paragraphs):
    return StoryArticle(title, "\n\n".join(paragraphs), NOON, outlet)


def days_later(articles, days):
    return [replace(article, published=article.published + timedelta(days=days)) for article in articles]


def in_story(articles, story):
    return [replace(article, story=story) for article in articles]


FERRY = [
    make_article(
        "Gazette",
        "Ferry runs aground off Skarvik with 212 aboard",
        "A passenger ferry carrying 212 people ran aground off Skarvik in thick fog on Tuesday, the coast "
        "guard said.",
        "Lifeboats took every passenger off the Northern Tern within three hours.",
        "Harbor master Ingrid Solheim said divers would inspect the ferry's hull for fuel leaks.",
    ),
    make_article(
        "Courier",
        "Passengers rescued after Skarvik ferry hits reef in fog",
        "The coast guard rescued 212 people on Tuesday after a passenger ferry ran aground on a reef near "
        "Skarvik.",
        "Four passengers from the Northern Tern were treated in hospital for cuts and bruises.",
        "Crossings to the outer islands are suspended until Friday, the operator said.",
    ),
    make_article(
        "Ledger",
        "A long morning on the Northern Tern",
        "Fog hid the reef at Skarvik until the ferry Northern Tern was aground on it, passengers recalled.",
        "Investigators are examining whether the ship's radar had failed before the coast guard was called.",
    ),
]
RATES = [
    make_article(
        "Gazette",
        "Central bank of Veloria raises interest rates to 5%",
        "Veloria's central bank raised its main interest rate to 5% on Tuesday to slow stubborn inflation.",
        "Governor Tomas Brandt warned that mortgage costs would stay high through next year.",
    ),
    make_article(
        "Ledger",
        "Borrowers squeezed as Veloria lifts rates again",
        "Mortgage holders in Veloria face higher bills after the central bank lifted interest rates again.",
        "Inflation has run above the bank's target for two years, according to governor Tomas Brandt.",
    ),
]
CHESS = make_article(
    "Courier",
    "Teenager wins national chess title",
    "Mira Okafor, 15, became the youngest national chess champion on Tuesday with a win in the last round.",
)
GERMAN = [
    make_article(
        "Bote",
        "Brand zerstört Sägewerk in Tannau",
        "Ein Brand hat in der Nacht das Sägewerk in Tannau zerstört. Die Feuerwehr war mit achtzig Kräften "
        "im Einsatz, und es wurde niemand verletzt.",
    ),
    make_article(
        "Kurier",
        "Sägewerk in Tannau nach Brand zerstört",
        "Die Feuerwehr konnte das Sägewerk in Tannau nicht retten. Der Brand war in der Nacht in einer Halle "
        "ausgebrochen, wie die Polizei mitteilte.",
    ),
    make_article(
        "Bote",
        "Die Oper bekommt eine neue Leiterin",
        "Die Oper wird im Herbst von einer neuen Leiterin übernommen. Sie will mit dem Haus auch ein junges "
        "Publikum erreichen, und es soll nicht teurer werden.",
    ),
    make_article(
        "Kurier",
        "Die Bauern klagen über den Milchpreis",
        "Die Bauern sind mit dem Preis für die Milch nicht zufrieden. Sie wollen im Sommer mit den "
        "Molkereien verhandeln, und es soll auch Proteste geben.",
    ),
]
RUSSIAN = [
    make_article(
        "Вести", "В городе открыли новый мост", "Новый мост через реку открыли после трёх лет работ."
    ),
    make_article(
        "Слово", "Учёные нашли кости мамонта", "Кости мамонта были найдены на севере во время раскопок."
    ),
    make_article("Новь", "Хоккеисты выиграли кубок", "Команда забросила решающую шайбу на последней минуте."),
]
CHINESE = [
    make_article("晨报", "青川大桥今日通车", "青川大桥今日正式通车，两岸居民的出行时间缩短了一半。"),
    make_article("晚报", "青川大桥正式通车", "经过三年建设，青川大桥今日正式通车，两岸居民前来参观。"),
    make_article("日报", "科学家发现新的蝴蝶", "研究人员在南方山区发现了一种此前没有记录的蝴蝶。"),
]
