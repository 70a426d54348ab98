"""Units, signed hashing, columns and scales, against plain Python."""

import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.classification import families, units
from kugiri.classification.automaton import Automaton
from kugiri.classification.classifier import learn, prepare
from kugiri.classification.families import Grams, Text
from kugiri.classification.hashing import NONE, count_codes
from kugiri.classification.settings import ClassifierSettings
from kugiri.classification.tally import tally
from kugiri.corpus.corpus import Corpus, encode
from kugiri.corpus.search_copy import SearchCopy
from kugiri.monitor import Monitor

TEXTS = st.lists(st.text("ab1 \n海𠮷.", max_size=20), min_size=1, max_size=6)


def copy_of(texts):
    return SearchCopy.of(Corpus.from_texts(texts), fold_case=True)


def counted(texts, family):
    counts = tally(Text(copy_of(texts), None), [family], Monitor()).counts[0]
    rows = map(slice, counts.starts, counts.starts[1:])
    return [{entry % 2**26: entry >> 26 for entry in counts.entries[row].tolist()} for row in rows]


def test_signed_hashing_gives_the_papers_example():
    features = [(1, "+", 3), (3, "-", 0), (1, "-", 2), (1, "+", 0), (2, "-", 2)]
    codes = [2 * bucket + (sign == "-") for count, sign, bucket in features for _ in range(count)]
    found = count_codes(np.array([[*codes, NONE]], np.int32), np.array([0, len(codes) + 1], np.int32))
    assert np.bincount(found.entries % 2**26, found.entries >> 26).tolist() == [-2, 0, -3, 1]


def test_signs_and_buckets_are_even():
    (row,) = counted([" ".join(map(str, range(4000)))], Grams("runs", 1, 1, 26))
    assert len(row) == 4000
    assert abs(sum(row.values())) < 200
    assert np.bincount(np.array(list(row)) & 7).min() > 420


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't stop, café 42x!", ["Don't", "stop", ",", "café", "42x", "!"]),
        ("海がblueだ", ["海", "が", "blue", "だ"]),
        ("ไทย हिन्दी мир", ["ไ", "ท", "ย", "हिन्दी", "мир"]),
        (" \n", []),
    ],
)
def test_runs_are_words_only_where_a_script_spaces_them(text, expected):
    found = units.runs(copy_of([text]))(0, 1)
    assert [text[start:end] for start, end in zip(found.starts, found.ends, strict=True)] == expected


@given(TEXTS, st.sampled_from(["runs", "characters"]), st.integers(1, 3), st.integers(0, 2))
def test_counts_agree_with_listing_the_n_grams(texts, unit, shortest, more):
    def listed(text):
        pieces = re.findall(r"[ab1]+|\S", text) if unit == "runs" else re.sub(r"\s+", " ", f" {text} ")
        lengths = range(shortest, shortest + more + 1)
        grams = (tuple(pieces[at : at + n]) for n in lengths for at in range(len(pieces) - n + 1))
        return Counter(gram for gram in grams if gram != (" ",))

    def profiles(rows):
        return sorted([abs(row.get(key, 0)) for row in rows] for key in set().union(*rows))

    assert profiles(counted(texts, Grams(unit, shortest, shortest + more, 26))) == profiles(list(map(listed, texts)))


@pytest.mark.parametrize("unit", ["runs", "characters"])
def test_width_case_spacing_and_the_corpus_change_no_feature(unit):
    family = Grams(unit, 1, 3, 24)
    plain = counted(["it's a café ガム"], family)[0]
    assert counted(["другой текст", " ＩＴ’S\u3000a\r\n cafe\u0301 ｶﾞﾑ\n"], family)[1] == plain


def test_the_hash_stays_as_saved_models_know_it():
    assert counted(["sea 海"], Grams("runs", 1, 2, 24)) == [{9498449: -1, 4918506: 1, 14290948: -1}]


def test_blocks_change_no_count(monkeypatch):
    texts = [f"{number} 海 {'ab ' * (number % 7)}" for number in range(200)]
    whole = counted(texts, Grams("characters", 1, 3, 16))
    monkeypatch.setattr(families, "_CHARACTERS_AT_ONCE", 20)
    assert counted(texts, Grams("characters", 1, 3, 16)) == whole


def test_a_count_stops_at_its_limit_rather_than_wrap_round():
    assert [abs(count) for count in counted(["a " * 256], Grams("runs", 1, 1, 8))[0].values()] == [31]


@pytest.mark.parametrize("least", [1, 2])
def test_rows_are_presence_times_scale_at_length_one(least, monkeypatch):
    monkeypatch.setattr("kugiri.classification.features._FEW_ENTRIES", 10**6 if least == 1 else 0)
    generator = np.random.default_rng(0)
    held, labels = generator.random((30, 60)) < np.linspace(0.02, 0.5, 60), np.arange(24) % 3
    texts = [" ".join(f"w{word} w{word}" for word in np.flatnonzero(row)) for row in held]
    settings = ClassifierSettings(features="fast", longest=1)
    prepared = prepare(Corpus.from_texts(texts), None, settings, Monitor())
    rows = learn(prepared, np.arange(24), labels, "abc", settings, Monitor()).rows(prepared, np.arange(30))

    held = held[:, held[:24].sum(axis=0) >= least]
    own = np.array([held[:24][labels == label].sum(axis=0) for label in range(3)])
    documents, shares = own.sum(axis=0), own.sum(axis=1, keepdims=True) / own.sum()
    ratios = ((own + 0.7) / shares) / ((documents - own) / (1 - shares) + 0.7 / shares)
    expected = held * (np.log(ratios.max(axis=0)) + 20 / 8) * np.sqrt(1 + np.log(25 / (documents + 1)))
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    found = np.zeros((30, rows.column_count))
    found[np.repeat(np.arange(30), np.diff(rows.starts)), rows.columns] = rows.values
    assert found.shape == expected.shape
    assert found @ found.T == pytest.approx(expected @ expected.T, abs=1e-5)


@given(st.lists(st.text("ab𠮷", min_size=1, max_size=5), unique=True, max_size=12), st.text("ab𠮷c", max_size=40))
def test_the_automaton_finds_what_a_scan_finds(strings, text):
    automaton = Automaton.of(encode("".join(strings)), np.array(list(map(len, strings)), np.int32))
    copy = copy_of([text])
    numbers, ends = automaton.matches(units.symbols_of(copy), copy.alphabet, 0, len(text))
    expected = [(end, n) for end in range(len(text) + 1) for n, s in enumerate(strings) if text[:end].endswith(s)]
    assert sorted(zip(ends.tolist(), numbers.tolist(), strict=True)) == expected
