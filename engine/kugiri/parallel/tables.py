"""Pairs as tables."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from kugiri.arrays import Array, Ints, Mask, ranges
from kugiri.corpus.columns import LONGEST_SHOWN, document_column, symbol_keys
from kugiri.messages import _
from kugiri.parallel.finding import Runs
from kugiri.parallel.links import Alignment
from kugiri.parallel.pairs import Bitext, Side
from kugiri.table import Column, Table, number_column
from kugiri.threads import blocks


def run_column(name: str, title: str, side: Side, runs: Callable[[Ints], Runs], *, backwards: bool = False) -> Column:
    """Return a column of the text of some words. A left context sorts `backwards`."""

    def spans(rows: Ints) -> tuple[Array, Array]:
        firsts, stops = runs(rows)
        starts = side.words.starts.take(firsts, mode="clip")
        return starts, np.where(stops > firsts, side.words.ends[stops - 1], starts)

    def contains(rows: Ints, text: str) -> Mask:
        (firsts, stops), found = runs(rows), side.spelling.find(text, whole=False)
        return np.append(found.stops, len(side.words) + 1)[found.firsts.searchsorted(firsts)] <= stops

    keys = symbol_keys(side.corpus.symbols, spans, backwards=backwards)
    return Column(name, title, lambda rows: side.corpus.extract_all(*spans(rows)), keys, contains)


def place_columns(bitext: Bitext, pairs: Array) -> list[Column]:
    """Return `pair`, the number from 1 of its row in the input, and `document` where that is another."""
    numbers, documents = bitext.rows + 1, bitext.documents
    columns = [number_column("pair", _("Pair"), numbers[pairs])]
    if (bitext.source.corpus.ids[documents] != numbers).any() and len(bitext.source.corpus) > 1:
        columns.append(document_column(bitext.source.corpus, lambda rows: documents[pairs[rows]]))
    return columns


def linked_shares(alignment: Alignment) -> Array:
    """Return the share of each pair's words that have a link."""
    bitext, links, linked = alignment.bitext, alignment.links, np.zeros(len(alignment.bitext))
    for side, tokens in (bitext.source, links.source), (bitext.target, links.target):
        has_link = np.zeros(len(side.words) + 1, np.int32)
        has_link[tokens + 1] = 1
        linked += np.diff(np.cumsum(has_link, dtype=np.int32)[side.words.sentences])
    return linked / (bitext.source.lengths + bitext.target.lengths)


def pair_table(alignment: Alignment) -> Table:
    """Return `pair source target linked links`, with a space between words. The rows are pairs."""
    bitext = alignment.bitext

    def sentences(name: str, title: str, side: Side) -> Column:
        bounds = side.words.sentences
        whole = run_column(name, title, side, lambda rows: Runs(bounds[rows], bounds[rows + 1]))
        begun = run_column(
            name,
            title,
            side,
            lambda rows: Runs(bounds[rows], np.minimum(bounds[rows + 1], bounds[rows] + LONGEST_SHOWN)),
        )

        def cells(rows: Ints) -> list[str]:
            return [" ".join("_".join(word.split()) for word in side.sentence(row)) for row in rows.tolist()]

        return Column(name, title, cells, whole.keys, whole.contains, preview=begun.cells)

    help = _("The share of the words that have a link. Where it is low, the two may not translate each other.")
    counts = np.diff(alignment.links.bounds)
    columns = [
        *place_columns(bitext, np.arange(len(bitext))),
        sentences("source", _("Text"), bitext.source),
        sentences("target", _("Translation"), bitext.target),
        number_column("linked", _("Linked"), linked_shares(alignment), help, digits=2),
        Column("links", _("Links"), lambda rows: _written(alignment, rows), [counts.take], lambda rows, text: rows < 0),
    ]
    return Table.of(columns, len(bitext))


def pharaoh_lines(alignment: Alignment, selected: Mask | None = None) -> Iterator[str]:
    """Yield a line such as `0-0 1-2` for each row of the input, or only for the selected pairs."""
    bitext, written = alignment.bitext, 0
    pairs = np.arange(len(bitext)) if selected is None else np.flatnonzero(selected)
    rows, count = (bitext.rows, bitext.row_count) if selected is None else (np.arange(len(pairs)), len(pairs))
    for start, stop in blocks(len(pairs), 1 << 12):
        for row, line in zip(rows[start:stop].tolist(), _written(alignment, pairs[start:stop]), strict=True):
            yield "\n" * (row - written) + line + "\n"
            written = row + 1
    yield "\n" * (count - written)


def _written(alignment: Alignment, pairs: Array) -> list[str]:
    bitext, links = alignment.bitext, alignment.links
    firsts, stops = links.bounds[pairs], links.bounds[pairs + 1]
    chosen, owners = ranges(firsts, stops), np.repeat(pairs, stops - firsts)
    source = (links.source[chosen] - bitext.source.words.sentences[owners]).tolist()
    target = (links.target[chosen] - bitext.target.words.sentences[owners]).tolist()
    each = map("{}-{}".format, source, target)
    return [" ".join(itertools.islice(each, count)) for count in (stops - firsts).tolist()]
