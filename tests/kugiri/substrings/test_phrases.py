import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import kugiri
from kugiri.monitor import Monitor
from kugiri.substrings import maximal
from kugiri.substrings.phrases import find_phrases
from kugiri.substrings.settings import PhraseFilter, SubstringSettings
from kugiri_resources import SAMPLE
from tests.texts import documents, everything, index_of, occurrences


def phrases_of(texts, selected=None, repeats=2):
    index = index_of(texts)
    selected = everything(index) if selected is None else np.array(selected)
    return find_phrases(index, selected, SubstringSettings(repeats=repeats), Monitor())


def brute_force(texts, repeats):
    found = {}
    for phrase in {text[start:end] for text in texts for end in range(len(text) + 1) for start in range(end)}:
        places = [(text, start) for text in texts for start in occurrences(text, phrase)]
        lefts = {text[start - 1] if start else object() for text, start in places}
        rights = {text[start + len(phrase) :][:1] or object() for text, start in places}
        if len(lefts) > 1 and len(rights) > 1:
            counts = [len(occurrences(text, phrase)) for text in texts]
            found[phrase] = sum(counts), sum(count > 0 for count in counts), sum(count >= repeats for count in counts)
    return found


def test_the_worked_example_of_okanohara():
    assert [row[:3] for row in phrases_of(["abracadabra"]).table().sorted_by("substring")] == [
        ("a", 5, 1),
        ("abra", 2, 1),
    ]


@given(documents(max_size=14), st.lists(st.booleans(), min_size=4, max_size=4), st.integers(2, 4), st.booleans())
def test_every_maximal_substring_and_count_agrees_with_brute_force(texts, chosen, repeats, in_pieces):
    with pytest.MonkeyPatch.context() as patch:
        if in_pieces:
            for name, small in {"_PIECE": 3, "_STRIDE": 2, "ON_DISK_FROM": 0}.items():
                patch.setattr(maximal, name, small)
        table = phrases_of(texts, chosen[: len(texts)], repeats).table().sorted_by("substring")
    expected = brute_force([text for text, kept in zip(texts, chosen, strict=False) if kept], repeats)
    assert [(row[0], (row[1], row[2], row[4])) for row in table] == sorted(expected.items())


@pytest.mark.parametrize("repeats", [2, 5])
def test_document_counts_hold_where_intervals_nest_deeply(repeats):
    texts = ["a" * 60 + "b" + "a" * 45, "a" * 30, "ab" * 25 + "a" * 50]
    table = phrases_of(texts, [True] * 3, repeats).table().sorted_by("substring")
    assert [(row[0], (row[1], row[2], row[4])) for row in table] == sorted(brute_force(texts, repeats).items())


@given(
    documents("ab海𠮷", max_size=16),
    st.builds(
        PhraseFilter,
        **dict.fromkeys(["contains", "starts_with", "ends_with"], st.just("") | st.text("ab海", max_size=2)),
        min_length=st.integers(1, 3),
        max_length=st.sampled_from([0, 4]),
        min_count=st.integers(1, 3),
        max_count=st.sampled_from([0, 5]),
        script=st.sampled_from(["", "Han", "latin"]),
    ),
)
def test_filters_agree_with_testing_each_phrase(texts, where):
    phrases = phrases_of(texts)
    expected = [
        phrase
        for phrase, count, *_ in phrases.table()
        if where.contains in phrase
        and phrase.startswith(where.starts_with)
        and phrase.endswith(where.ends_with)
        and where.min_length <= len(phrase) <= (where.max_length or 999)
        and where.min_count <= count <= (where.max_count or 999)
        and regex.fullmatch(rf"\p{{{where.script or 'Any'}}}+", phrase)
    ]
    assert phrases.table(where)["substring"] == expected


def test_an_unknown_script_names_those_of_the_text():
    with pytest.raises(kugiri.InputError, match=r"Kanji is not a Unicode script\. This text has Han, Latin"):
        phrases_of(["海a海"]).table(PhraseFilter(script="Kanji"))


def test_a_phrase_is_shown_in_its_usual_spelling_and_leads_to_its_hits():
    phrases = phrases_of(["SEA1", "sea2", "Sea3", "sea4", "ｓｅａ5", "sea6", "sea7"])
    assert [row[:2] for row in phrases.table()] == [("sea", 7)]
    assert phrases.hits(0).concordance()["right"] == [*"1234567"]


def test_a_megabyte_of_one_letter():
    phrases = phrases_of(["a" * 1_000_000])
    longest = phrases.table(PhraseFilter(contains="aaa")).ranked_by("length", limit=1)
    assert len(phrases) == 999_999
    assert next(iter(longest))[:2] == ("a" * 200 + "… (999999 characters)", 2)
    assert phrases.text(longest.rows[0]) == "a" * 999_999


def test_the_default_order_leads_with_whole_words():
    survey = kugiri.open(SAMPLE)
    leaders = kugiri.phrases(survey, top=30)["substring"]
    assert {"露天風呂", "駐車場", "ロープウェイ", "ぐるなぎ号"} <= set(leaders)
    assert not any(regex.search(r"\p{P}", phrase) for phrase in leaders)
    assert "。" in kugiri.phrases(survey, sort="count", top=3)["substring"]


def test_a_word_that_always_stands_between_spaces_is_ranked_once():
    chance = np.random.default_rng(0)
    words = ["".join(chance.choice([*"abcdefghijklmnop"], 5)) for _ in range(300)]
    texts = [f"{chance.choice(words)} harbour {chance.choice(words)}" for _ in range(60)] + [" ".join(words)]
    assert phrases_of(texts).table().ranked_by("score", limit=1)["substring"] == [" harbour "]
    leaders = phrases_of([*texts, "(harbour)"]).table().ranked_by("score", limit=20)["substring"]
    assert [phrase for phrase in leaders if phrase.strip() == "harbour"] == ["harbour"]
