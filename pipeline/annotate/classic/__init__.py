"""The published methods of learning words from captioned photos."""

from pipeline.annotate.classic.aspect import Aspect
from pipeline.annotate.classic.base import ClassicAnnotator
from pipeline.annotate.classic.beyond_nouns import BeyondNouns
from pipeline.annotate.classic.co_occurrence import CoOccurrence
from pipeline.annotate.classic.crm import Crm
from pipeline.annotate.classic.mbrm import Mbrm
from pipeline.annotate.classic.mix_hier import MixHier
from pipeline.annotate.classic.mom_lda import MomLda
from pipeline.annotate.classic.one_vs_all import OneVsAll
from pipeline.annotate.classic.translation import Translation

ESTIMATORS: dict[str, type[ClassicAnnotator]] = {
    "co-occurrence": CoOccurrence,
    "translation": Translation,
    "aspect": Aspect,
    "mom-lda": MomLda,
    "crm": Crm,
    "mbrm": Mbrm,
    "one-vs-all": OneVsAll,
    "mix-hier": MixHier,
    "beyond-nouns": BeyondNouns,
}
