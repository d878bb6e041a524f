"""Recognizes the lines in which a site speaks to its reader: prompts, notices and pitches."""

import re

from crawler.extract.hints import QUOTE
from crawler.extract.layout import Line
from crawler.extract.prose import total_size

# These patterns address the reader, which a report about cookies or subscriptions does not.
PROMPTS = {
    "cookie notice": re.compile(
        r"\b(?:we|our partners|(?:this|our) (?:web)?site|wir|diese (?:web)?seite|nous|ce site|utilizamos"
        r"|usamos|utilizziamo|questo sito|wij|vi|używamy|мы)\b[^.]{0,80}\bcookie"
        r"|\b(?:accept|reject|manage) (?:all )?cookies|\byour (?:consent|privacy|cookie)|\bihre einwilligung"
        r"|\bvotre consentement|\bby clicking\b[^.]{0,40}\b(?:accept|agree)"
    ),
    "paywall prompt": re.compile(
        r"\b(?:subscribe|sign in|log in|register|subscription)\b[^.]{0,60}\b(?:continue|keep|to) read"
        r"|\bto (?:continue|keep) reading|\balready (?:a subscriber|a member|have an account)"
        r"|\bsubscribe (?:now|today)|\bget unlimited\b[^.]{0,20}access"
        r"|\b(?:article|story|content) is (?:\w+ ){0,3}(?:for|to) (?:\w+ )?(?:subscribers|members)"
        r"|\byou(?:.ve| have) (?:reached|read|used)\b[^.]{0,40}\b(?:limit|articles)"
        r"|\bjetzt weiterlesen|\b(?:bereits|schon) abonnent|\bréservée? aux abonnés|\bdéjà abonné"
        r"|\bpara (?:seguir|continuar) le[yn]|\bpara (?:suscriptores|assinantes)|\briservato agli abbonati"
        r"|有料会員|会員限定"
    ),
    "error page": re.compile(
        r"\bpage (?:that )?you(?:.re| are| were)? (?:looking for|requested)|\bchecking your browser"
        r"|\bverify (?:that )?you(?:.re| are) (?:a )?human|\byou (?:do not|don.t) have permission to access"
    ),
    "needs JavaScript": re.compile(
        r"\b(?:enable|turn on|activate) (?:javascript|js)\b|\bjavascript is (?:disabled|required)"
    ),
}
PITCH = re.compile(
    r"\b(?:support (?:our|independent|local|quality) (?:\w+ )?(?:journalism|reporting|newsroom)"
    r"|(?:sign up|subscribe) (?:here|(?:for|to) (?:our|the)\b[^.]{0,40}\bnewsletter)|subscribe to our"
    r"|please (?:consider )?(?:subscrib|donat)|start your free trial|cancel (?:at )?any ?time"
    r"|jetzt (?:\w+ )?abonnieren|abonnieren sie|abonnez-vous|suscríbete|hazte socio|abbonati (?:ora|a)\b)"
    r"|(?:^|\. )become a (?:\w+ )?(?:subscriber|member|supporter)"
)
REPORTED_SPEECH = re.compile(r'["“«„]|\b(?:said|says|told|wrote)\b')
MAX_NOTICE_LENGTH = 1500  # A longer text is an article, even if it has a prompt in it.
MAX_PITCH_LENGTH = 400


def prompt_kind(line: Line) -> str:
    text = line.text[:MAX_NOTICE_LENGTH].lower()
    return next((reason for reason, pattern in PROMPTS.items() if pattern.search(text)), "")


def without_prompts(text: list[Line]) -> list[Line]:
    return text if total_size(text) > MAX_NOTICE_LENGTH else [line for line in text if not prompt_kind(line)]


def without_pitches(text: list[Line]) -> list[Line]:
    """Drops the requests to subscribe or donate that close a text."""
    end = len(text)
    while end > 1 and _is_pitch(text[end - 1]):
        end -= 1
    return text[:end]


def _is_pitch(line: Line) -> bool:
    if line.size > MAX_PITCH_LENGTH or line.box.context & QUOTE or REPORTED_SPEECH.search(line.text):
        return False
    text = line.text.lower()
    return bool(PITCH.search(text) or PROMPTS["paywall prompt"].search(text))
