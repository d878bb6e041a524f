import pytest

from crawler.extract import split_credit


@pytest.mark.parametrize(
    ("text", "caption", "credit"),
    [
        ("The quay at dawn. (AP Photo/Ida Voss)", "The quay at dawn.", "AP Photo/Ida Voss"),
        ("The quay at dawn (Image: Ida Voss)", "The quay at dawn", "Ida Voss"),
        ("The quay at dawn. Photograph: Ida Voss/EPA", "The quay at dawn.", "Ida Voss/EPA"),
        ("The quay at dawn. REUTERS/Ida Voss", "The quay at dawn.", "REUTERS/Ida Voss"),
        ("The quay at dawn. Photo by Ida Voss", "The quay at dawn.", "Ida Voss"),
        ("The quay at dawn | Ida Voss", "The quay at dawn", "Ida Voss"),
        ("Der Kai am Morgen. © Ida Voss/dpa", "Der Kai am Morgen.", "Ida Voss/dpa"),
        ("Причал на рассвете. Фото: Ида Восс", "Причал на рассвете.", "Ида Восс"),
        ("夜明けの港＝共同", "夜明けの港", "共同"),
        ("Getty Images", "", "Getty Images"),
        ("Foto: Ida Voss", "", "Ida Voss"),
    ],
)
def test_a_credit_is_split_off(text, caption, credit):
    assert split_credit(text) == (caption, credit)


@pytest.mark.parametrize(
    "caption",
    [
        "",
        "The captain, Ida Voss (left)",
        "The crew of the ferry (2019/2020)",
        "A photo by the harbour master shows the broken ramp.",
        "In this picture: the ferry leaves the harbour at dawn.",
        "The ferry leaves at dawn. A Reuters reporter was on board.",
        "The ferry leaves at dawn. Marrow Island",
    ],
)
def test_a_caption_without_one_stays_whole(caption):
    assert split_credit(caption) == (caption, "")
