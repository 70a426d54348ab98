import numpy as np
import pytest

from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.parallel.carrying import best_runs, carry_spans
from kugiri.parallel.links import Links
from kugiri.parallel.pairs import Bitext


def carried(ours, theirs, links, marks):
    """Links are (our word, their word, probability), and marks (first word, last word, label, confidence)."""
    bitext = Bitext.of_lines(ours, theirs)
    source, target, chances = np.array(sorted(links)).reshape(-1, 3).T
    bounds = source.searchsorted(bitext.source.words.sentences)
    links = Links(source.astype(np.int32), target.astype(np.int32), chances.astype(np.float32), bounds)
    firsts, lasts, labels, confidence = zip(*marks, strict=True)
    words = bitext.target.words
    edges = words.starts[list(firsts)], words.ends[list(lasts)]
    spans = Spans.of(*edges, Labels.of(labels), confidence=np.array(confidence))
    return carry_spans(bitext, links, spans, np.zeros(len(bitext), np.float32), Monitor())


def texts(result):
    return result.bitext.source.corpus.extract_all(result.spans.starts, result.spans.ends)


def test_best_runs_agree_with_trying_every_run():
    generator = np.random.default_rng(0)
    lengths = generator.integers(1, 9, 300)
    scores, origins = generator.integers(-8, 8, lengths.sum()) / 4, np.cumsum(lengths) - lengths
    for origin, length, start, end in zip(origins, lengths, *best_runs(scores, lengths), strict=True):
        own = scores[origin : origin + length]
        assert origin <= start < end <= origin + length
        assert scores[start:end].sum() == max(own[a:b].sum() for b in range(1, length + 1) for a in range(b))


def test_a_stray_link_is_left_out_and_an_unlinked_middle_taken_in():
    ours, theirs = ["アナ ・ ルイス は 海 へ 行っ た"], ["Ana Ruiz went to sea"]
    links = [(0, 0, 0.9), (2, 1, 0.9), (4, 4, 1), (5, 3, 1), (6, 2, 1)]
    clean, stray = (carried(ours, theirs, each, [(0, 1, "PER", 1)]) for each in (links, [*links, (7, 1, 0.3)]))
    assert texts(clean) == texts(stray) == ["アナ ・ ルイス"]
    assert clean.spans.confidence[0] == pytest.approx(np.sqrt(0.9 * 0.6))


def test_a_lost_mark_leaves_its_pair_untrusted_and_the_surer_of_two_wins():
    ours, theirs = ["a b c", "d e f", "g h i"], ["A B C", "D E F", "G H I"]
    marks = [(0, 0, "X", 0.6), (1, 1, "Y", 0.9), (3, 3, "X", 1), (6, 6, "X", 0.8)]
    result = carried(ours, theirs, [(1, 0, 1), (1, 1, 1), (8, 6, 1)], marks)
    assert texts(result) == ["b", "i"] and result.spans.labels.strings() == ["Y", "X"]
    assert result.trust().tolist() == pytest.approx([0, 0, 0.8])
    assert not carried(ours, theirs, [], marks).spans


@pytest.mark.parametrize("seed", range(5))
def test_any_links_give_spans_that_stay_in_their_pairs_and_apart(seed):
    generator, lines = np.random.default_rng(seed), ["a b c d e f"] * 20
    cells = np.argwhere(generator.random((20, 6, 6)) < 0.2)
    links = [(6 * pair + one, 6 * pair + other, generator.random()) for pair, one, other in cells.tolist()]
    marks = [(first, first + generator.integers(2), "X", generator.random()) for first in range(0, 120, 2)]
    result = carried(lines, lines, links, marks)
    spans, originals, corpus = result.spans, result.originals.take(result.spans.groups), result.bitext.source.corpus
    assert len(spans) > 5 and (spans.ends[:-1] < spans.starts[1:]).all()
    assert (corpus.documents_at(spans.starts) == corpus.documents_at(originals.starts)).all()
    assert "\n" not in "".join(texts(result))
    assert ((spans.confidence > 0) & (spans.confidence <= originals.confidence)).all()
