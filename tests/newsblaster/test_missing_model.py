"""An English site goes on when the multilingual model cannot be fetched."""

from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.runner import STAGES
from newsblaster.store import classification_queue, editions, effective_labels
from pipeline.encoders import Encoders
from pipeline.errors import ModelUnavailableError
from pipeline.progress import silent
from pipeline.retrieval import encode_captions, encode_query
from tests.newsblaster.publisher import REPORTS
from tests.newsblaster.site.newsroom import open_newsroom

GERMAN = "Der Torwart hält zwei Elfmeter und bringt seinen Verein ins Pokalfinale"


class OfflineEncoders(Encoders):
    def load_model(self, kind):
        if "multilingual" in self.repository(kind).location:
            raise ModelUnavailableError("Could not download the model.")
        return super().load_model(kind)


def run(room, encoders):
    context = RunContext(room.config, room.archive, room.now, silent, RunStats())
    context.encoders = encoders
    for stage in "genre", "cluster", "summarize", "train", "classify", "publish":
        STAGES[stage](context)


def test_a_foreign_article_is_not_sure_until_the_model_arrives(tmp_path, encoders):
    with open_newsroom(tmp_path) as room:
        archive = room.archive
        room.report(title=REPORTS["rates"][0], text="")
        story = str(room.report(title=GERMAN, text=""))
        run(room, OfflineEncoders())
        assert len(editions.get_story_ids(archive, room.today)) == 2
        assert effective_labels.get(archive, story, "section").confidence < 0.5
        assert classification_queue.get_pending(archive, "story") == [story]

        run(room, encoders)
        section = effective_labels.get(archive, story, "section")
        assert (section.label, section.confidence > 0.5) == ("sports", True)
        assert not archive.column("SELECT item FROM classification_queue")


def test_english_captions_can_still_be_searched():
    encoders = OfflineEncoders(image=None)
    vectors, _ = encode_captions([REPORTS["ferry"][1], GERMAN], encoders)
    assert vectors.any(axis=1).tolist() == [True, False]
    assert not encode_query(GERMAN, encoders).is_understood
