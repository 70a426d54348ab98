import random

import numpy as np
import pytest

from kugiri.corpus.carried_spans import carried_spans, with_spans
from kugiri.corpus.layer import Layer
from kugiri.corpus.span_tags import scheme_of, spans_of_tags, tags_of_spans
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.marks.scores import KINDS, SpanScores


def words_for(sentences):
    """Word number n lies at 3n and 3n + 1."""
    firsts = np.cumsum([0, *map(len, sentences)]).astype(np.int32)
    starts = np.arange(firsts[-1], dtype=np.int32) * 3
    return Layer(starts, starts + 2, firsts), Labels.of(tag for sentence in sentences for tag in sentence)


def spans_from(*rows):
    starts, ends, labels = zip(*rows, strict=True)
    return Spans.of(np.array(starts), np.array(ends), Labels.of(labels))


def listed(spans):
    return list(zip(spans.starts.tolist(), spans.ends.tolist(), spans.labels.strings(), strict=True))


def random_tags(seed, lengths):
    chance = random.Random(seed)
    tags = ["O", "O", "O", *(f"{prefix}-{label}" for prefix in "BIIES" for label in "XY")]
    return [chance.choices(tags, k=length) for length in lengths]


def chunks(sentences):
    """Read tags one at a time, by conlleval's rules."""
    found, number = [], 0
    for sentence in sentences:
        for before, tag in zip(["O", *sentence], sentence, strict=False):
            if tag[0] in "IE" and before[0] in "BI" and tag[2:] == before[2:]:
                found[-1] = (found[-1][0], 3 * number + 2, tag[2:])
            elif tag != "O":
                found.append((3 * number, 3 * number + 2, tag[2:]))
            number += 1
    return found


@pytest.mark.parametrize("seed", range(5))
def test_any_tags_are_read_and_scored_as_conlleval_does(seed):
    lengths = random.Random(seed).choices(range(1, 9), k=80)
    gold, predicted = random_tags(seed, lengths), random_tags(seed + 9, lengths)
    spans = spans_of_tags(*words_for(gold))
    assert listed(spans) == chunks(gold)
    scores = SpanScores.of(spans, spans_of_tags(*words_for(predicted)))
    for name, score in {**scores.by_label(), "": scores.total}.items():
        right, found = ({span for span in chunks(tags) if name in span[2]} for tags in (gold, predicted))
        assert score == (len(right), len(found), len(right & found))
        assert score.f1 == pytest.approx(2 / (1 / score.precision + 1 / score.recall))


@pytest.mark.parametrize("scheme", ["iob1", "iob2", "biluo", "iobes"])
def test_each_scheme_keeps_the_spans_and_is_recognised(scheme):
    words, tags = words_for(random_tags(1, [5, 1, 7, 3] * 20))
    spans = spans_of_tags(words, tags)
    written = tags_of_spans(words, spans, scheme)
    assert listed(spans_of_tags(words, written)) == listed(spans)
    assert scheme_of(words, written) == scheme


def test_tags_take_whole_words_and_the_outer_span_within_a_sentence():
    words, _tags = words_for(["OOOO", "OO"])
    spans = spans_from((1, 4, "A"), (3, 5, "inner"), (6, 8, "A"), (9, 14, "B"), (15, 17, ""))
    assert tags_of_spans(words, spans, "iob1").strings() == ["I-A", "I-A", "B-A", "I-B", "I-B", "O"]
    assert tags_of_spans(words, spans, "biluo").strings() == ["B-A", "L-A", "U-A", "U-B", "U-B", "O"]
    assert tags_of_spans(words, spans.take(slice(0))).strings() == ["O"] * 6


def test_errors_are_told_apart():
    gold = spans_from((0, 2, "A"), (0, 2, "A"), (3, 5, "A"), (6, 8, "A"), (9, 14, "A"), (15, 19, "A"))
    predicted = spans_from((0, 2, "A"), (6, 8, "B"), (9, 11, "A"), (12, 14, "A"), (16, 20, "B"), (30, 31, "A"))
    scores = SpanScores.of(gold, predicted)
    assert scores.total == (5, 6, 1)
    assert [KINDS[kind] for kind in scores.errors().kinds] == [
        "missed",
        "label",
        "edges",
        "label_and_edges",
        "spurious",
    ]


def test_nested_and_grouped_spans_travel_with_the_words():
    words, _tags = words_for(["OOO", "O", "OO"])
    starts, ends = np.array([0, 3, 6, 12, 15]), np.array([8, 5, 8, 14, 16])
    spans = Spans.of(starts, ends, Labels.of(["scope", "cue", "𠮷 x", "cue", "scope"]), np.array([7, 7, 2, 0, 0]))
    back = carried_spans(with_spans(words, spans).shifted(10))
    assert listed(back) == [(start + 10, end + 10, label) for start, end, label in listed(spans)]
    assert np.array_equal(back.groups[:, None] == back.groups, spans.groups[:, None] == spans.groups)
