from pipeline.defaults import NAME_MODEL
from pipeline.encoders.repository import ModelRepository
from pipeline.names.people import find_people, person_key
from pipeline.names.recognizer import PersonRecognizer


def test_finds_each_person_once_without_title_or_photographer():
    caption = "Mayor Anna Keller greets Tom Keller in Leeds. Keller spoke first. (Jane Smith/Reuters)"
    found = find_people(caption, "en", PersonRecognizer(ModelRepository(NAME_MODEL)))
    assert found == ["Anna Keller", "Tom Keller"]


def test_spellings_share_a_key_and_relatives_do_not():
    assert person_key("José O’Neil-Díaz") == person_key("JOSE ONEIL DIAZ") != person_key("Ana O’Neil-Díaz")
