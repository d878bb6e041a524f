"""With this folder on the path, the models crash as C code does, on an input that says so."""

import resource
import signal

from pipeline.encoders import Encoders
from pipeline.names.recognizer import PersonRecognizer


def poisoned(function):
    def call(value):
        if "Poison" in repr(value):
            signal.raise_signal(signal.SIGSEGV)
        return function(value)

    return call


resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
load_model, tag = Encoders.load_model, PersonRecognizer.tag
Encoders.load_model = lambda self, kind: poisoned(load_model(self, kind))
PersonRecognizer.tag = lambda self, snippets: poisoned(lambda found: tag(self, found))(list(snippets))
