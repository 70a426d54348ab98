"""The corpus's part of the graph that lists grow over: each word is joined to those with the most similar contexts.

Two kinds of context count equally. The words around it give a word's topic, and the very words before and after it,
such as `played the _`, give its kind.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.capacity import require_memory
from kugiri.embeddings.analysis import learn_words, word_settings
from kugiri.embeddings.neighbour_graph import Space, neighbour_graph
from kugiri.embeddings.settings import EmbeddingSettings
from kugiri.embeddings.text import common_words
from kugiri.embeddings.vectors import Vectors
from kugiri.learning.svd import randomized_svd
from kugiri.lexicon.vocabulary import Vocabulary
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel, over_blocks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FRAMES = ((-1,), (1,), (-2, -1), (1, 2), (-1, 1))
"""The offsets of the words that make up each kind of frame."""
_MOST_USES, _MOST_FRAMES = 2000, 20_000
"""About so many of a word's occurrences are read, and so many frames of each kind are kept."""
_DIMENSIONS, _LINKS = 128, 15
_BYTES_A_TOKEN, _BYTES_A_WORD = 40, 4000
_EDGE = -1
"""The word beyond either end of a sentence."""


@dataclass(frozen=True, eq=False)
class Contexts:
    vectors: Vectors
    links: "csr_array"
    """Symmetric weights between the vectors' rows."""
    frames: "csr_array"
    """How typical each frame is of each word."""
    frame_words: Array
    """For each frame, its kind and then the vocabulary's numbers of its words."""
    vocabulary: Vocabulary

    @classmethod
    def of(cls, vocabulary: Vocabulary, min_count: int, monitor: Monitor) -> Self:
        text = common_words(vocabulary, min_count, vocabulary.sentences)
        require_memory(_BYTES_A_TOKEN * len(text.tokens) + _BYTES_A_WORD * len(text.words), _("Comparing contexts"))
        rank = min(_DIMENSIONS, len(text.words) // 4)
        by_counts = word_settings(text, EmbeddingSettings(method="svd", dimensions=rank))
        topics = learn_words(text, by_counts, (), monitor.part(0, 0.3, _("Comparing contexts")))
        frames, frame_words = _frames(vocabulary, vocabulary.find_all(text.words), monitor.part(0.3, 0.45))
        balanced = frames.multiply((frames.power(2).sum(axis=1)[:, None] + 1e-9) ** -0.25).tocsr()
        left, values, _right = randomized_svd(balanced, rank, monitor.part(0.45, 0.7), steps=2)
        halves = [Space.of(points, hyperbolic=False).rows for points in (topics.points, left * np.sqrt(values))]
        space = Space.of(np.hstack(halves), hyperbolic=False)
        graph = neighbour_graph(space, _LINKS, 1, monitor.part(0.7, 1, _("Finding neighbours")))
        vectors = Vectors(text.words, space.rows, "euclidean", text.counts)
        return cls(vectors, graph.affinities(), frames, frame_words, vocabulary)

    def frame_text(self, frame: int) -> str:
        """Return a frame as it is written, with `_` for the word and `|` for the end of a sentence."""
        kind, *words = self.frame_words[frame].tolist()
        parts = ["|" if word == _EDGE else self.vocabulary.text(word) for word in words]
        return " ".join(part for _offset, part in sorted([(0, "_"), *zip(_FRAMES[kind], parts, strict=False)]))


def _frames(vocabulary: Vocabulary, words: Array, monitor: Monitor) -> tuple["csr_array", Array]:
    """Return positive PMI, discounted for low counts (Pantel and Lin 2002), and what each column stands for."""
    from scipy.sparse import csr_array, hstack

    rows, chances = np.full(len(vocabulary), -1), np.zeros(len(vocabulary), np.float32)
    rows[words], chances[words] = np.arange(len(words)), _MOST_USES / vocabulary.counts[words]

    def sample(start: int, stop: int) -> Array:
        draws = np.random.default_rng(start).random(stop - start, np.float32)
        return start + np.flatnonzero(draws < chances[vocabulary.words[start:stop]])

    tokens = np.concatenate(over_blocks(sample, len(vocabulary.words), monitor.part(0, 0.1)))
    sentences = vocabulary.sentences.searchsorted(tokens, "right")
    firsts, stops, own = (
        vocabulary.sentences[sentences - 1],
        vocabulary.sentences[sentences],
        rows[vocabulary.words[tokens]],
    )
    base = len(vocabulary) + 1

    def of_kind(kind: int) -> tuple["csr_array", Array]:
        keys = np.zeros(len(tokens), np.int64)
        for offset in _FRAMES[kind]:
            beside = tokens + offset
            inside = (firsts <= beside) & (beside < stops)
            keys = keys * base + np.where(inside, vocabulary.words.take(beside, mode="clip"), _EDGE) + 1
        if base**2 * len(words) < 2**63:
            pairs, counts = _runs(np.sort(keys * len(words) + own))
            keys, owners = np.divmod(pairs, len(words))
        else:  # Millions of words leave no room for three in one number.
            frames, numbers = np.unique(keys, return_inverse=True)
            pairs, counts = _runs(np.sort(numbers * len(words) + own))
            keys, owners = frames[pairs // len(words)], pairs % len(words)
        found, spreads = _runs(keys)
        chosen = np.sort(np.argsort(-spreads, kind="stable")[: min(np.count_nonzero(spreads > 1) + 1, _MOST_FRAMES)])
        columns = csr_array((counts, owners, np.append(0, np.cumsum(spreads))), shape=(len(found), len(words)))
        parts = np.divmod(found[chosen], base) if len(_FRAMES[kind]) > 1 else (found[chosen],) * 2
        described = np.column_stack([np.full(len(chosen), kind), parts[0] - 1, parts[1] - 1])
        return _typical(columns[chosen], columns.sum(axis=0)), described

    matrices, described = zip(*in_parallel(of_kind, range(len(_FRAMES)), monitor.part(0.1, 1)), strict=True)
    return hstack(matrices, format="csr"), np.vstack(described)


def _runs(ordered: Array) -> tuple[Array, Array]:
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    return ordered[starts], np.diff(starts, append=len(ordered))


def _typical(counts: "csr_array", uses: Floats) -> "csr_array":
    """Turn counts with a row for each frame into weights with a row for each word."""
    weights = counts.T.tocoo()
    expected = uses[weights.row] * (counts.sum(axis=1) / uses.sum())[weights.col]
    weights.data = (np.log(np.maximum(weights.data / expected, 1)) * weights.data / (weights.data + 1)).astype(
        np.float32
    )
    weights.eliminate_zeros()
    return weights.tocsr()
