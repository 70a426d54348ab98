from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kugiri.corpus import occurrences, scanning, splicing
from kugiri.corpus.corpus import Corpus, decode
from kugiri.corpus.hits import Hits
from kugiri.corpus.index import Index
from kugiri.corpus.segments import Segment
from kugiri.errors import Cancelled
from kugiri.monitor import Monitor
from kugiri.structures.fm_index import FMIndex

LETTERS = "aAか\u3099がｶﾞ\n𠮷"


def corpus_of(texts, ids):
    return Corpus.from_texts([texts[each] for each in ids], {}, np.array(ids, np.int32))


def indexed(corpus, stored, *, fold_case=True, compact=False):
    """Return an index on the list of stored segments, which it keeps up as a project's cache would."""

    def keep(slot, segment, monitor):
        if compact:
            segment = replace(segment, text=FMIndex.of(*segment.text, len(segment.alphabet), monitor))
        stored[slot:] = [segment]

    return Index(corpus, fold_case=fold_case, stored=list(stored), keep=keep)


def answers(index, text, selected):
    hits = Hits.of_string(index, text, selected)
    return len(hits), hits.document_count(), list(hits.concordance(3)), hits.starts.tolist(), hits.counts.tolist()


@settings(max_examples=25)
@given(st.lists(st.text(LETTERS, max_size=8), min_size=12, max_size=12), st.booleans(), st.booleans(), st.data())
def test_after_any_changes_the_segments_answer_as_a_rebuild_does(texts, fold_case, compact, data):
    ids, stored = list(range(8)), []
    for _change in range(4):
        corpus = corpus_of(texts, ids)
        index, rebuilt = (
            indexed(corpus, stored, fold_case=fold_case, compact=compact),
            Index.build(corpus, fold_case=fold_case),
        )
        for text in data.draw(st.lists(st.text(LETTERS, min_size=1, max_size=2), min_size=2, max_size=2)):
            for selected in np.ones(len(ids), bool), corpus.ids % 3 > 0:
                assert answers(index, text, selected) == answers(rebuilt, text, selected)
            assert sorted(index.locate(text)[0]) == sorted(rebuilt.locate(text)[0])
        folded = "".join(index.extract(number) + "\n" for number in range(len(ids)))
        assert folded == decode(rebuilt.copy.alphabet[rebuilt.copy.symbols])
        for each in data.draw(st.lists(st.integers(0, 11), max_size=3)):
            ids.remove(each) if each in ids else ids.insert(data.draw(st.integers(0, len(ids))), each)
    assert np.array_equal(index.suffixes, rebuilt.suffixes) and len(stored) == 1


@settings(max_examples=40)
@given(st.lists(st.text("abc\n海𠮷", max_size=5), max_size=8), st.data())
def test_a_spliced_corpus_is_the_one_made_from_its_texts(texts, data):
    ids, cut = data.draw(st.permutations(range(len(texts)))), data.draw(st.integers(0, len(texts)))
    parts = [corpus_of(texts, range(cut)), corpus_of(texts, range(max(cut - 1, 0), len(texts)))]
    expected = corpus_of(texts, ids[: data.draw(st.integers(0, len(ids)))])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splicing, "_BLOCK", 8)
        found = splicing.spliced(parts, expected.ids, {}, Monitor())
    for name in "alphabet", "symbols", "starts":
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name), strict=True)


def test_a_compact_index_finds_a_very_frequent_string_by_scanning(monkeypatch):
    corpus, stored = Corpus.from_texts(["ｶﾞか\u3099が" * 1500, "", "Aガがa" * 1500]), []
    plain, selected = indexed(corpus, stored, compact=True), np.ones(3, bool)
    expected = [answers(plain, text, selected) for text in ("が", "ガが")]
    monkeypatch.setattr(scanning, "_BLOCK", 1000)
    monkeypatch.setattr("kugiri.corpus.index._SMALL", 0)
    monkeypatch.delattr(FMIndex, "locate")
    monkeypatch.delattr(Index, "fold")
    assert [answers(indexed(corpus, stored), text, selected) for text in ("が", "ガが")] == expected


def test_many_small_additions_are_merged_and_leave_the_large_segment_alone():
    texts, stored = ["海が青い" * 200, *(f"空{number}" for number in range(60))], []
    indexed(corpus_of(texts, [0]), stored).cover(Monitor())
    [first] = stored
    for count in range(2, len(texts) + 1):
        assert len(indexed(corpus_of(texts, range(count)), stored).locate("空")[0]) == count - 1
        assert stored[0] is first and len(stored) <= 6
    assert len(indexed(corpus_of(texts, []), stored).locate("空")[0]) == 0 and len(stored) == 1


def test_the_suffixes_are_sorted_once_when_first_needed_and_can_be_cancelled(monkeypatch):
    sorts, sort = [], Segment.of
    monkeypatch.setattr(Segment, "of", lambda *arguments: sorts.append(1) or sort(*arguments))
    index, monitor = Index(Corpus.from_texts(["abab"])), Monitor()
    assert len(index.copy.symbols) == 5
    monitor.cancel()
    with pytest.raises(Cancelled):
        index.sort(monitor)
    assert not sorts
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda turn: len(index.suffixes if turn % 2 else index.locate("ab")[0]), range(8))) == {
            2,
            5,
        }
    assert sorts == [1]


def test_any_page_of_a_frequent_string_is_found_without_sorting_the_rest(monkeypatch):
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list("aab"), 30_000)) if number % 3 < 2 else "c" * 70_000 for number in range(9)]
    index, selected = Index.build(Corpus.from_texts(texts)), np.ones(9, bool)
    starts = np.sort(index.locate("aa")[0])
    expected = Hits(index, starts, starts + 2)
    monkeypatch.delattr(occurrences.Occurrences, "ordered")
    hits = Hits.of_string(index, "aa", selected)
    with monkeypatch.context() as patch:
        patch.delattr(Index, "positions")
        assert list(hits.concordance().head(50)) == list(expected.concordance().head(50))
    hits.prepare()
    assert (len(hits), hits.document_count()) == (len(starts), 6) == index.tallies["aa"]
    for first in 0, 40_000, len(starts) - 50, 20_000:
        rows = np.arange(first, first + 50, dtype=np.int32)
        assert list(replace(hits.concordance(), rows=rows)) == list(replace(expected.concordance(), rows=rows))
        assert hits.place(first) == expected.place(first)
    assert np.array_equal(hits.offsets_in(4), expected.offsets_in(4))
