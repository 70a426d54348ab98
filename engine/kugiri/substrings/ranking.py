"""How much a phrase is worth reading, by a statistic that knows no language.

The score is a product, so a phrase must do well in all of these:

- freedom: the entropy of its neighbours on its less varied side, which is low for half a word;
- grip: the lesser pointwise mutual information of its first or last character with the rest, which is low
  for a word with a particle attached;
- surprise: how much commoner it is than its characters would make it by chance;
- use: the logarithms of its count and of its documents;
- topic: how much it gathers in some documents (residual IDF: Church and Gale 1995), which grammar does not.
"""

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Symbols
from kugiri.corpus.corpus import matching
from kugiri.corpus.search_copy import SearchCopy
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.structures.suffix_search import count_span
from kugiri.substrings.maximal import MaximalSubstrings
from kugiri.threads import over_blocks

SCORED_PHRASES = 100_000
"""Only about this many of the commonest phrases are scored, which keeps ranking cheap in any corpus."""

_LONGEST = 32
_NEIGHBOURS = 64
_LEAST_FREEDOM = 0.5
_MOST_TOPIC = 1.0
_LETTER, _MARK, _PUNCTUATION, _SPACE, _LINE_END = range(5)


def reading_scores(
    copy: SearchCopy, suffixes: Ints, found: MaximalSubstrings, document_count: int, monitor: Monitor
) -> Floats:
    """Return a score for each phrase. It is 0 for single characters and for phrases with punctuation at an end."""
    kinds = np.full(len(copy.alphabet), _LETTER, np.uint8)
    for kind, pattern in (_MARK, r"\p{M}"), (_PUNCTUATION, r"[\p{P}\p{S}\p{C}]"), (_SPACE, r"\s"), (_LINE_END, r"\n"):
        kinds[matching(copy.alphabet, pattern)] = kind
    surprisals = _surprisals(copy, suffixes)
    rows = _commonest(found.counts)
    scores = np.zeros(len(found.counts), np.float32)

    def score(start: int, stop: int) -> None:
        tally = np.zeros(len(kinds), np.int32)
        _score(copy.symbols, suffixes, found, rows[start:stop], kinds, surprisals, tally, scores)

    over_blocks(score, len(rows), monitor, size=4096)
    counts, documents = found.counts[rows], found.documents[rows]
    residual_idf = np.log(document_count * -np.expm1(-counts / document_count) / documents)
    scores[rows] *= (np.log(counts) + np.log(documents)) / 2 * (1 + residual_idf.clip(0, _MOST_TOPIC))
    return scores


def _commonest(counts: Ints) -> Array:
    if len(counts) <= SCORED_PHRASES:
        return np.arange(len(counts))

    def greatest(values: Ints) -> Ints:
        return np.partition(values, max(len(values) - SCORED_PHRASES, 0))[-SCORED_PHRASES:].copy()

    def common(start: int, stop: int) -> Array:
        return np.flatnonzero(counts[start:stop] > max(edge - 1, 2)) + start

    leaders = over_blocks(lambda start, stop: greatest(counts[start:stop]), len(counts), Monitor(), 1 << 23)
    edge = greatest(np.concatenate(leaders)).min()
    return np.concatenate(over_blocks(common, len(counts), Monitor()))


def _surprisals(copy: SearchCopy, suffixes: Ints) -> Floats:
    """Return -log P(symbol) among digits, cased letters or the rest, so that neither of the first passes for rare."""
    counts = np.full(len(copy.alphabet), 0.5)
    _count_symbols(copy.symbols, suffixes, counts)
    groups = matching(copy.alphabet, r"\d") + 2 * matching(copy.alphabet, r"\p{LC}")
    return np.log(np.bincount(groups, counts)[groups] / counts)


@kernel
def _count_symbols(text: Symbols, suffixes: Ints, counts: Floats) -> None:
    rank = 0
    while rank < len(suffixes):
        position = wide(suffixes[rank])
        count = count_span(text, suffixes, position, position + 1)
        counts[text[position]] += count
        rank += count


@kernel
def _score(
    text: Symbols,
    suffixes: Ints,
    found: MaximalSubstrings,
    rows: Array,
    kinds: Array,
    surprisals: Floats,
    tally: Ints,
    scores: Floats,
) -> None:
    for row in rows:
        count, position, length = found.counts[row], found.positions[row], found.lengths[row]
        if length > _LONGEST:
            continue
        # Where a word always stands between spaces, the maximal substring is the word with its spaces.
        start = position + (kinds[text[position]] == _SPACE)
        end = position + length - (kinds[text[position + length - 1]] == _SPACE)
        if end - start < 2 or kinds[text[start]] != _LETTER or kinds[text[end - 1]] > _MARK:
            continue
        chance, lines = 0.0, 1
        for place in range(start, end):
            chance += surprisals[text[place]]
            lines += kinds[text[place]] == _LINE_END
        surprise = chance - np.log(len(suffixes) / count)
        if lines > 1 or surprise <= 0:
            continue
        occurrences = suffixes[found.firsts[row] : found.firsts[row] + count]
        freedom = _entropy(text, occurrences, start - position - 1, kinds, tally)
        if freedom >= _LEAST_FREEDOM:
            freedom = min(freedom, _entropy(text, occurrences, end - position, kinds, tally))
        if freedom < _LEAST_FREEDOM or (end - start < length and count_span(text, suffixes, start, end) > count):
            continue
        grip = min(
            surprisals[text[start]] + np.log(count / count_span(text, suffixes, start + 1, end)),
            surprisals[text[end - 1]] + np.log(count / count_span(text, suffixes, start, end - 1)),
        )
        scores[row] = freedom * max(grip, 0.0) * np.log1p(surprise)


@inline
def _entropy(text: Symbols, occurrences: Ints, offset: int, kinds: Array, tally: Ints) -> float:
    """Estimate the entropy of the symbol at an offset. Each space or punctuation mark is a neighbour of its own."""
    size = min(len(occurrences), _NEIGHBOURS)
    step = len(occurrences) / size
    for sample in range(size):
        prefetch(text, occurrences[unsigned(int(sample * step))] + offset)
    for sample in range(size):
        tally[text[occurrences[unsigned(int(sample * step))] + offset]] += 1
    repeated = 0.0
    for sample in range(size):
        symbol = text[occurrences[unsigned(int(sample * step))] + offset]
        if tally[symbol] > 1 and kinds[symbol] <= _MARK:
            repeated += tally[symbol] * np.log(tally[symbol])
        tally[symbol] = 0
    return np.log(size) - repeated / size
