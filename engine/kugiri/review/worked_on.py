"""The lines of a large corpus that people have worked on. What reads every decision need read only those."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from kugiri.arrays import Array
from kugiri.corpus import excerpt
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.decisions import Decision
from kugiri.corpus.excerpt import Excerpt, overlapped, piece_bounds
from kugiri.corpus.sampling import is_large
from kugiri.review.ledger import Ledger

Spans = tuple[Array, Array]


def spans_of(decisions: Iterable[Decision]) -> Spans:
    starts, ends = np.array([(each.start, each.end) for each in decisions], np.int32).reshape(-1, 2).T
    return starts, ends


def decided_spans(ledger: Ledger, *, with_source: bool) -> list[Spans]:
    return [spans_of(ledger.decisions()), *([ledger.source.sentence_spans] if with_source and ledger.source else [])]


def around(corpus: Corpus, spans: Sequence[Spans]) -> Excerpt:
    """Return the pieces of a large corpus that hold some spans, and all of any other."""
    if not is_large(corpus):
        return Excerpt.everything(corpus)
    return Excerpt.of_pieces(corpus, piece_bounds(corpus), _pieces(corpus, spans))


def batches_around(corpus: Corpus, spans: Sequence[Spans]) -> Iterator[Excerpt]:
    """Yield the pieces that hold some spans, a batch at a time."""
    bounds, pieces = piece_bounds(corpus), _pieces(corpus, spans)
    batch_of = np.cumsum(np.diff(bounds)[pieces].astype(np.int64)) // excerpt.BATCH
    for batch in np.split(pieces, np.flatnonzero(np.diff(batch_of)) + 1):
        yield Excerpt.of_pieces(corpus, bounds, batch)


def moved_into(part: Excerpt, decisions: list[Decision]) -> list[Decision]:
    """Return placed decisions at their positions in an excerpt. Marks that reach out of it are cut short."""
    if part.is_whole:
        return decisions
    spans, (starts, ends), moved = part.spans, spans_of(decisions), []
    lows, highs = spans.inward(starts), spans.inward(ends)
    rows = np.flatnonzero(highs > lows)
    skips = spans.outward(lows[rows]) - starts[rows]
    highs = np.minimum(highs[rows], spans.offsets[spans.offsets.searchsorted(lows[rows], "right")])
    for row, low, high, skip in zip(rows.tolist(), lows[rows].tolist(), highs.tolist(), skips.tolist(), strict=True):
        each = decisions[row]
        value = each.value[skip : skip + high - low] if each.kind in ("gaps", "accept") else each.value
        moved.append(each._replace(start=low, end=high, value=value))
    return moved


def _pieces(corpus: Corpus, spans: Sequence[Spans]) -> Array:
    """With no span, it is the first piece, so that no excerpt is empty."""
    bounds = piece_bounds(corpus)
    holding = np.logical_or.reduce([overlapped(bounds, *each) for each in spans])
    holding[0] |= not holding.any()
    return np.flatnonzero(holding)
