import itertools
import random
from collections import Counter

import numpy as np
import pytest

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.differences import Differences
from kugiri.corpus.layer import Layer
from kugiri.monitor import Monitor


def layer_of(corpus, cuts):
    spans = [
        (at + start, at + end)
        for at, own in zip(corpus.starts, cuts, strict=False)
        for start, end in itertools.pairwise(own)
    ]
    return Layer.by_line(corpus, *np.array(spans, np.int32).reshape(-1, 2).T.copy())


def as_cut(text, cuts, start, end):
    return " | ".join(text[a:b] for a, b in itertools.pairwise(cut for cut in cuts if start <= cut <= end))


@pytest.mark.parametrize("seed", range(40))
def test_differences_agree_with_a_plain_scan(seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices("a𠮷", k=chance.randint(1, 9))) for _text in range(chance.randint(1, 12))]
    first, second = (
        [[0, *(at for at in range(1, len(text)) if chance.random() < 0.6), len(text)] for text in texts]
        for _layer in range(2)
    )
    second[0] = []  # Text that one layer lacks is no difference.
    expected = Counter(
        (as_cut(text, one, *span), as_cut(text, other, *span))
        for text, one, other in zip(texts, first, second, strict=True)
        for span in itertools.pairwise(sorted({*one} & {*other}))
    )
    corpus = Corpus.from_texts(texts)
    found = Differences.of(corpus, layer_of(corpus, first), layer_of(corpus, second), Monitor())
    assert {row[:2]: row[2] for row in found.table()} == {cuts: n for cuts, n in expected.items() if cuts[0] != cuts[1]}
    for one, other, count, _documents in found.table():
        assert corpus.extract_all(*found.spans_cut_as(one, other)) == [one.replace(" | ", "")] * count
