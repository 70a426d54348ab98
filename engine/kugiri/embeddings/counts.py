"""Vectors from counts: PPMI of words and their contexts (Levy, Goldberg and Dagan 2015), and tf-idf of documents."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kugiri.arrays import Array, Floats, Ints
from kugiri.embeddings.text import Text
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import kernel
from kugiri.learning.svd import randomized_svd
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

CONTEXTS = 30_000
"""Only this many of the commonest words count as contexts."""
SMOOTHING = 0.75
VALUE_POWER = 0.5

_TOKENS_AT_ONCE = 1 << 17
_ENOUGH_OCCURRENCES = 1 << 15
"""A commoner word has its contexts counted at evenly spaced places."""
_BREAK = -1


class _Occurrences(NamedTuple):
    tokens: Ints
    """The text, with `_BREAK` before and after each sentence."""
    starts: Array
    places: Ints
    """Where each word stands in `tokens`. Word w has `places[starts[w]:starts[w + 1]]`."""


def word_points(text: Text, dimensions: int, window: int, seed: int, monitor: Monitor) -> Floats:
    matrix = ppmi(cooccurrences(text, window, monitor.part(0, 0.3, _("Counting contexts"))))
    left, values, _right = randomized_svd(matrix, dimensions, monitor.part(0.35, 1, _("Factoring")), seed=seed)
    return _unit_rows(left * values**VALUE_POWER, dimensions)


def document_points(text: Text, dimensions: int, seed: int, monitor: Monitor) -> Floats:
    """Return a point for each of the text's sentences, which are whole documents."""
    matrix = tf_idf(text)
    left, values, _right = randomized_svd(matrix, dimensions, monitor.part(0.2, 1, _("Factoring")), seed=seed)
    return _unit_rows(left * values, dimensions)


def tf_idf(text: Text) -> csr_array:
    """Return (1 + log tf) · log((1 + documents) / df), in rows of length 1."""
    shape = len(text.sentences) - 1, len(text.words)
    by_word = csr_array((np.ones(len(text.tokens), np.float32), text.tokens, text.sentences), shape).tocsc()
    by_word.sum_duplicates()
    rarity = np.log((1 + shape[0]) / np.diff(by_word.indptr)).astype(np.float32)
    matrix = by_word.tocsr()
    matrix.data = (1 + np.log(matrix.data)) * rarity[matrix.indices]
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return matrix


def cooccurrences(text: Text, window: int, monitor: Monitor) -> csr_array:
    """Return about what word2vec's subsampling and shrinking windows would count on average, with no chance in it.

    A context weighs its kept share, less the farther it is, and distance is the sum of the shares passed over.
    """
    starts = np.append(0, np.cumsum(text.counts))
    spaced = np.full(len(text.tokens) + len(text.sentences), _BREAK, np.int32)
    occurrences = _Occurrences(spaced, starts, np.empty(len(text.tokens), np.int32))
    _locate(text.tokens, text.sentences, occurrences, starts.copy())
    shares, width = text.kept_shares(text.subsampling), min(len(text.words), CONTEXTS)
    reach = 4 * window

    def count(words: range) -> tuple[Array, Ints, Floats]:
        room = np.minimum(2 * reach * text.counts[words.start : words.stop], width).sum()
        lengths, columns, values = np.empty(len(words), np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
        sums, seen = np.zeros(width + 1, np.float32), np.empty(width + 2, np.int32)
        filled = _count(occurrences, words.start, shares, window, reach, sums, seen, lengths, columns, values)
        return lengths, columns[:filled].copy(), values[:filled].copy()

    cuts = sorted({*np.searchsorted(starts, range(0, starts[-1], _TOKENS_AT_ONCE)).tolist(), len(text.words)})
    counted = in_parallel(count, list(map(range, cuts, cuts[1:])), monitor)
    lengths, columns, values = map(np.concatenate, zip(*counted, strict=True))
    row_starts = np.append(0, np.cumsum(lengths)).astype(np.int32 if len(values) < 2**31 else np.int64)
    return csr_array((values, columns, row_starts), (len(text.words), width))


def ppmi(counts: csr_array) -> csr_array:
    """Turn counts, in place, into positive pointwise mutual information with smoothed context probabilities."""
    contexts = (np.ones(counts.shape[0], np.float32) @ counts) ** SMOOTHING
    _divide_by_expected(counts.indptr.astype(np.int64), np.asarray(counts.indices, np.int32), counts.data, contexts)
    np.log(counts.data, out=counts.data)
    counts.eliminate_zeros()
    return counts


def _unit_rows(points: Floats, dimensions: int) -> Floats:
    """A matrix of low rank leaves the last dimensions at zero."""
    lengths, unit = np.linalg.norm(points, axis=1, keepdims=True), np.zeros((len(points), dimensions), np.float32)
    np.divide(points, lengths, out=unit[:, : points.shape[1]], where=lengths > 0)
    return unit


@kernel
def _locate(tokens: Ints, sentences: Ints, occurrences: _Occurrences, next_places: Array) -> None:
    for sentence in range(len(sentences) - 1):
        for at in range(sentences[sentence], sentences[sentence + 1]):
            word, place = unsigned(tokens[unsigned(at)]), at + sentence + 1
            occurrences.tokens[unsigned(place)] = word
            occurrences.places[unsigned(next_places[word])] = place
            next_places[word] += 1


@kernel
def _count(
    occurrences: _Occurrences,
    first_word: int,
    shares: Floats,
    window: int,
    reach: int,
    sums: Floats,
    seen: Ints,
    lengths: Array,
    columns: Ints,
    values: Floats,
) -> int:
    """Add up each word's row in `sums`, whose last cell takes the words that are no contexts."""
    tokens, starts, places = occurrences
    other, filled = len(sums) - 1, 0
    for word in range(first_word, first_word + len(lengths)):
        distinct, stride = 0, 1 + (starts[word + 1] - starts[word]) // _ENOUGH_OCCURRENCES
        for occurrence in range(starts[word], starts[word + 1], stride):
            ahead = places[unsigned(min(occurrence + 4 * stride, len(places) - 1))]
            prefetch(tokens, ahead - 8)
            prefetch(tokens, ahead + 8)
            for direction in range(-1, 2, 2):
                at, left = places[unsigned(occurrence)] + direction, np.float32(window)
                for _step in range(reach):
                    context = tokens[unsigned(at)]
                    if context == _BREAK or left <= 0:
                        break
                    column, share = unsigned(min(context, other)), shares[unsigned(context)]
                    seen[unsigned(distinct)] = column
                    distinct += sums[column] == 0
                    sums[column] += share * left
                    left -= share
                    at += direction
        before = filled
        for place in range(distinct):
            column = unsigned(seen[unsigned(place)])
            if column != unsigned(other):
                columns[unsigned(filled)], values[unsigned(filled)] = column, sums[column] * shares[word] * stride
                filled += 1
            sums[column] = 0
        lengths[word - first_word] = filled - before
    return filled


@kernel
def _divide_by_expected(starts: Array, columns: Ints, values: Floats, contexts: Floats) -> None:
    """A count below what is expected becomes 1."""
    everything = 0.0
    for weight in contexts:
        everything += weight
    for row in range(len(starts) - 1):
        row_total = 0.0
        for at in range(starts[row], starts[row + 1]):
            row_total += values[unsigned(at)]
        scale = np.float32(everything / row_total)
        for at in range(starts[row], starts[row + 1]):
            values[unsigned(at)] = max(values[unsigned(at)] * scale / contexts[unsigned(columns[unsigned(at)])], 1)
