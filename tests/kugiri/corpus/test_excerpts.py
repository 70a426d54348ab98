import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.corpus.corpus import MAX_POSITIONS, Corpus
from kugiri.corpus.excerpt import Excerpt, batches
from kugiri.corpus.layer import line_ends
from kugiri.corpus.layer_parts import joined_in_turn, spliced
from kugiri.corpus.ranges import Ranges
from kugiri.corpus.sampling import draw, text_bytes
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from tests.small_limits import shrink_limits, spelt
from tests.texts import cut_text

DOCUMENTS = st.lists(st.text("a海𠮷|| \n", max_size=20), min_size=1, max_size=5)


def labelled(corpus, layer, name="class"):
    return replace(layer, columns={name: Labels.of(corpus.extract_all(layer.starts, layer.ends))})


def some_lines(corpus, data):
    bounds = np.append(0, line_ends(corpus) + 1).astype(np.int32)
    chosen = np.array(sorted(data.draw(st.sets(st.integers(0, len(bounds) - 2), min_size=1))))
    return Excerpt.of_pieces(corpus, bounds, chosen), bounds[chosen], bounds[chosen + 1]


@given(DOCUMENTS, st.data())
def test_an_excerpt_has_its_lines_under_their_documents_with_their_words(documents, data):
    corpus, layer = cut_text(*documents)
    layer, (part, starts, ends) = labelled(corpus, layer), some_lines(corpus, data)
    lines = zip(corpus.ids[corpus.documents_at(starts)], corpus.extract_all(starts, ends - 1), strict=True)
    wanted = {id: "\n".join(text for _, text in own) for id, own in itertools.groupby(lines, lambda line: line[0])}
    assert dict(zip(part.corpus.ids, part.corpus.texts(), strict=True)) == wanted
    held = [
        number for number, start in enumerate(layer.sentence_spans[0]) if ((starts <= start) & (start < ends)).any()
    ]
    inside = part.inward(layer)
    assert spelt(inside) == spelt(labelled(part.corpus, inside))
    assert spelt(part.outward(inside)) == spelt(part.clipped(layer)) == spelt(layer.take_sentences(np.array(held, int)))


@given(DOCUMENTS, st.data())
def test_a_patch_takes_the_place_of_the_words_of_its_lines(documents, data):
    corpus, base = cut_text(*documents)
    other, part = cut_text(*(text.replace("|", "") for text in documents))[1], some_lines(corpus, data)[0]
    found = spliced(labelled(corpus, base), part.clipped(labelled(corpus, other, "lemma")))
    tokens = [(*span, False) for span in zip(base.starts, base.ends, strict=True) if not part.spans.holds(span[0])]
    tokens += [(*span, True) for span in zip(other.starts, other.ends, strict=True) if part.spans.holds(span[0])]
    starts, ends, new = np.array(sorted(tokens), np.int32).reshape(-1, 3).T
    assert spelt(found)[:3] == spelt(type(base).by_line(corpus, starts, ends))[:3]
    for name, own in ("class", 1 - new), ("lemma", new):
        words = [word * int(has) for word, has in zip(corpus.extract_all(starts, ends), own, strict=True)]
        assert spelt(found)[3].get(name, [""] * len(found)) == words


def test_batches_cover_a_corpus_once_and_cut_a_long_document_between_lines(monkeypatch):
    shrink_limits(monkeypatch)
    corpus, layer = cut_text("ab|c d\n" * 2000, "", *["海|𠮷 x"] * 900)
    layer, parts = labelled(corpus, layer), [batch for batch, _ in batches(corpus, Monitor())]
    assert len(parts) > 4 and max(part.spans.length for part in parts) < 3200
    assert spelt(joined_in_turn(part.outward(part.inward(layer)) for part in parts)) == spelt(layer)


def test_ranges_reach_the_last_position_without_overflow():
    spans = Ranges(np.array([5, 2**30], np.int32), np.array([2**30 - 1, MAX_POSITIONS], np.int32))
    places = np.array([5, 2**30, MAX_POSITIONS - 1])
    assert spans.length == MAX_POSITIONS - 6 and spans.outward(spans.inward(places)).tolist() == places.tolist()


def test_a_sample_is_seeded_fills_its_size_and_keeps_small_groups_and_what_comes_first(monkeypatch):
    shrink_limits(monkeypatch)
    corpus, groups = Corpus.from_texts([f"海{number:06}" for number in range(9000)]), np.arange(9000) % 3
    groups[[7, 8000]], among = 3, np.arange(9000) >= 3
    sample = draw(corpus, 100, among=among, groups=groups, first=(corpus.starts[[55]], corpus.starts[[55]] + 1))
    assert text_bytes(sample.corpus) == pytest.approx(10_000, rel=0.02)
    assert {7, 55, 8000} <= set(sample.documents.tolist()) and among[sample.documents].all()
    assert np.ptp(np.bincount(groups[sample.documents])[:3]) <= 2
    assert str(sample.share) == f"a sample of {len(sample.corpus):,} of 8,997 documents"
    assert draw(corpus, 100).key == draw(corpus, 100).key != draw(corpus, 100, 2).key
    assert draw(corpus, 0).corpus is draw(corpus, 1000).corpus is corpus
    few = draw(corpus, 100, among=groups == 3)
    assert few.share is None and list(few.corpus.texts()) == ["海000007", "海008000"]


@pytest.mark.parametrize("line_end", ["\n", " "])
def test_one_huge_document_is_sampled_in_pieces(monkeypatch, line_end):
    shrink_limits(monkeypatch, 1000)
    sample = draw(Corpus.from_texts([f"a b c{line_end}" * 100_000]), 100)
    assert len(sample.corpus) == 1 and len(sample.spans.starts) > 50
    assert sample.spans.length == pytest.approx(100_000, rel=0.02) and str(sample.share).endswith("% of the text")
