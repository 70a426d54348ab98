import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.search_copy import SearchCopy
from kugiri.errors import InputError
from kugiri.monitor import Monitor
from kugiri.segmentation.characters import Rules
from kugiri.segmentation.projection import word_spans
from kugiri.segmentation.settings import SegmentationSettings
from kugiri.segmentation.spacing import script_spacing
from kugiri.segmentation.units import over_units

UNSPACED = Rules(learned=("Han", "Thai", "Tibetan", "Khmer", "Myanmar"), transcribed=False)


def units_of(text, rules=UNSPACED):
    corpus = Corpus.from_texts([text])
    copy = SearchCopy.of(corpus, fold_case=False)

    def every_unit(units):
        return corpus.extract_all(*word_spans(copy, units.starts, units.ends, np.ones(len(units.starts), bool)))

    return [unit for block in over_units(copy, rules, every_unit, Monitor()) for unit in block]


@pytest.mark.parametrize(
    "expected",
    [
        "レンタカー|で|1,200.5|円|、|３０％|引|き",
        "ｶﾞｲﾄﾞ|の|人々|は|きゃー|っ|と|……|!|!",
        "Wi|-|Fi|と|mp3|と|don't|と|3D|と|Москва",
        "น้ำ|ดี|เป็|น|กัน|อา|ทิ|ตย์",
        "ང་|སློབ་|གྲྭར་|འགྲོ|།",
        "ខ្ញុំ|ស្រ|ឡាញ់",
        "မြန်|မာ",
        "👨‍👩‍👧|👍🏽|🇯🇵|🇹🇭|❤️|𠮷|\0|葛\U000e0100",
        "詳|細|は|https://example.org/a?b=1&c=%E6|。|連|絡|は|info@example.co.jp|へ",
        "@kugiri_1|さ|ん|、|2027/1/5|の|10:30|に|#沖縄旅行",
        "(|www.example.org/a|)|と|2027-01-05|と|#tag|と|。|#|1",
    ],
)
def test_what_is_never_cut(expected):
    assert units_of(expected.replace("|", "")) == expected.split("|")


def test_a_transcription_has_no_punctuation_or_numbers():
    assert units_of("yu9k&t6", Rules(learned=("Latin",), transcribed=True)) == [*"yu9k&t6"]


@given(st.text("aA1１.,%'-/@#: \n\u3000海あっゃカｶﾞーกเั้์ำ\u0301\u200d😀🇯\0", max_size=30), st.booleans())
def test_units_cover_all_but_white_space_and_never_begin_with_a_mark(text, transcribed):
    units = units_of(text, Rules(("Latin", "Han", "Thai"), True) if transcribed else UNSPACED)
    assert "".join(units) == "".join(text.split())
    stray_marks = len(regex.findall(r"(?<!\S)\p{M}", text))
    assert sum(bool(regex.match(r"\p{M}", unit)) for unit in units) == stray_marks


def spaced_scripts(text, **settings):
    found = script_spacing(Corpus.from_texts([text]), SegmentationSettings(**settings))
    return {row.script for row in found if row.spaced}


def test_the_text_tells_which_scripts_are_spaced():
    japanese = "海がとても青くてレンタカーで走るのが楽しかったです" * 3
    assert spaced_scripts(f"{japanese} {japanese}\nthe sea was blue\nморе было синим") == {"Latin", "Cyrillic"}
    assert spaced_scripts(f"{japanese}WiFi{japanese}") == {"Latin"}
    assert spaced_scripts("yuwanttusiD6bUk\nlUkDErz6b7") == set()


def test_the_user_can_overrule_it():
    assert spaced_scripts("one\ntwo\n바다 가 푸르다", spaced="latin", unspaced="Hangul, Thai") == {"Latin"}
    with pytest.raises(InputError, match="Klingon is not a Unicode script"):
        spaced_scripts("a", spaced="Klingon")
