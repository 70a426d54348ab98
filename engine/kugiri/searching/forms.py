"""What some hits are made of: their distinct matches, and the longer strings that hold them."""

import numpy as np

from kugiri.arrays import Array, Ints, distinct
from kugiri.corpus.columns import shortened, symbol_keys
from kugiri.corpus.corpus import matching
from kugiri.corpus.hits import Hits
from kugiri.corpus.scripts import letter_scripts
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.searching.tokens import Tokens
from kugiri.structures.span_table import number_spans
from kugiri.table import Column, Table, number_column, text_column

_HITS_READ = 50_000
_MOST_LISTED = 200
"""Of the strings that look like words, and again of the others."""
_LONGEST_RUN, _LONGEST_STEP = 16, 3


def matches(hits: Hits, monitor: Monitor | None = None) -> Table:
    """Return `match count documents` for each distinct match, commonest first."""
    index = hits.index
    numbers, firsts = number_spans(index.copy.symbols, hits.starts, hits.ends, monitor or Monitor())
    documents = np.bincount(distinct(numbers.astype(np.int64) << 32 | hits.documents) >> 32)
    starts, ends = hits.starts[firsts], hits.ends[firsts]

    def stored(rows: Ints) -> tuple[Array, Array]:
        return index.copy.stored(starts[rows]), index.copy.stored(ends[rows])

    columns = [
        Column(
            "match",
            _("Match"),
            lambda rows: index.corpus.extract_all(*stored(rows)),
            symbol_keys(index.copy.symbols, lambda rows: (starts[rows], ends[rows])),
            lambda rows, text: index.spans_containing(text, starts[rows], ends[rows]),
            preview=lambda rows: shortened(index.corpus, *stored(rows)),
        ),
        number_column("count", _("Count"), np.bincount(numbers)),
        number_column("documents", _("Documents"), documents),
    ]
    return Table.of(columns, len(firsts)).sorted_by("count", descending=True)


def containing_strings(hits: Hits, tokens: Tokens | None, monitor: Monitor) -> list[str]:
    """Return longer strings that hits lie in, commonest first: words and runs of one script, and then the others."""
    hits, copy = hits.sample(_HITS_READ), hits.index.copy
    wordlike = [_script_runs(hits), *([_words_around(hits, tokens)] if tokens is not None else [])]
    strings: dict[tuple[int, ...], str] = {}
    for spans in wordlike, [*_steps(hits, -1, monitor), *_steps(hits, 1, monitor)]:
        starts, ends = np.concatenate([np.empty((2, 0), np.int32), *spans], axis=1)
        numbers, firsts = number_spans(copy.symbols, starts, ends, monitor)
        listed = firsts[np.argsort(-np.bincount(numbers), kind="stable")[:_MOST_LISTED]]
        texts = hits.index.corpus.extract_all(copy.stored(starts[listed]), copy.stored(ends[listed]))
        counts = [count_inside(hits, text) for text in texts]
        for place in np.argsort(np.negative(counts), kind="stable").tolist():
            strings.setdefault(tuple(copy.encode(texts[place]) or ()), texts[place])
    return list(strings.values())


def containing_table(hits: Hits, strings: list[str]) -> Table:
    """Return `string count`: how many of the hits lie inside each."""
    counts = np.array([count_inside(hits, text) for text in strings], np.int64)
    columns = [
        text_column("string", _("Inside"), strings),
        number_column("count", _("Hits"), counts, _("The hits that excluding this string leaves out.")),
    ]
    return Table.of(columns, len(strings))


def count_inside(hits: Hits, text: str) -> int:
    """Count from the string's side, so that a rare string costs little among a million hits."""
    positions, length = hits.index.locate(text)
    positions = np.sort(positions)
    firsts, stops = np.searchsorted(hits.starts, positions), np.searchsorted(hits.ends, positions + length, "right")
    return int(np.maximum(stops - np.maximum(firsts, np.append(0, stops[:-1])), 0).sum())


def _longer(hits: Hits, starts: Array, ends: Array) -> Array:
    return np.stack([starts, ends])[:, ends - starts > hits.ends - hits.starts]


def _words_around(hits: Hits, tokens: Tokens) -> Array:
    starts = np.minimum(tokens.starts[tokens.reaching_past(hits.starts)], hits.starts)
    lasts = tokens.reaching_past(hits.ends - 1)
    return _longer(hits, starts, np.where(tokens.starts[lasts] < hits.ends, tokens.ends[lasts], hits.ends))


def _script_runs(hits: Hits) -> Array:
    copy = hits.index.copy
    scripts = letter_scripts(copy.alphabet)
    is_letter = np.array([bool(name) for name in scripts.values])[scripts.codes]
    edges = []
    for edge, step in (hits.starts.copy(), -1), (hits.ends - 1, 1):
        growing = np.flatnonzero(is_letter[copy.symbols[edge]])
        for _distance in range(_LONGEST_RUN):
            here, beside = copy.symbols[edge[growing]], copy.symbols[edge[growing] + step]
            growing = growing[scripts.codes[here] == scripts.codes[beside]]
            edge[growing] += step
        edges.append(edge)
    return _longer(hits, edges[0], edges[1] + 1)


def _steps(hits: Hits, step: int, monitor: Monitor) -> list[Array]:
    """Return the hits with a letter more on one side, and with more where that sets some of them apart."""
    text, letters = hits.index.copy.symbols, matching(hits.index.copy.alphabet, r"\w")
    spans, before, found = np.stack([hits.starts, hits.ends]), np.full(len(hits), len(text)), []
    for distance in range(_LONGEST_STEP):
        going_on = letters[text[spans[0] - 1 if step < 0 else spans[1]]]
        spans, before = np.ascontiguousarray(spans[:, going_on]), before[going_on]
        spans[int(step > 0)] += step
        numbers = number_spans(text, spans[0], spans[1], monitor)[0]
        counts = np.bincount(numbers)[numbers]
        found.append(spans[:, (counts < before) & (counts > bool(distance))])
        before = counts
    return found
