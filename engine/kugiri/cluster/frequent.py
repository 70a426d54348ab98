"""The most frequent maximal substrings of a corpus in shards, exactly, in two passes (after Cao and Wang 2004).

First each shard names the substrings that it holds more often than a floor of its own. A string that none names cannot
occur more often than the sum of the floors. Then each shard counts all that were named. Above that sum the list is
complete, and holds every extension of a string that keeps its count, which tells what is maximal in the whole.
If too few rows stand above the sum, the floors are lowered. Where they cannot be, the documents that could hold a row
are gathered instead.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.corpus.columns import shortened
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.index import Index
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.substrings.maximal import MaximalSubstrings, maximal_substrings
from kugiri.substrings.named import Named, count_named
from kugiri.substrings.phrases import count_columns, passing
from kugiri.substrings.settings import PhraseFilter, SubstringSettings
from kugiri.substrings.spellings import usual_spellings
from kugiri.table import Table, text_column
from kugiri.workspace.phrases import all_phrases, search
from kugiri.workspace.workspace import Workspace

OnShards = Callable[[Callable[[Workspace], Any]], Iterator[Any]]

_MOST_CHARACTERS = 50_000_000
_LAST = chr(0x10FFFF)


class _Offer(NamedTuple):
    strings: list[str] | None
    """None if they are too long to send."""
    floor: int


class _Counts(NamedTuple):
    numbers: Ints
    """Three rows: each string's occurrences, documents, and documents that repeat it."""
    spellings: dict[int, str]
    """Where the usual spelling is not the folded one."""


def most_frequent(
    on_shards: OnShards, top: int, settings: SubstringSettings, where: PhraseFilter, fold_case: bool
) -> Table:
    if top < 1:
        raise InputError("Shards give only the most frequent substrings. Say how many, with --top.")
    depth = 3 * top + 100
    while True:
        offers: list[_Offer] = list(on_shards(partial(_offer, depth, where)))
        strings, unseen = _with_substrings(offers), sum(offer.floor for offer in offers)
        if strings is None:
            return _from_documents(on_shards, top, settings, where, fold_case)
        named, totals = Named.of(strings), np.zeros((3, len(strings)), np.int64)
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for numbers, spellings in on_shards(partial(_count, named, settings.repeats)):
            totals += numbers
            for row, spelling in spellings.items():
                votes[row][spelling] += int(numbers[0, row])
        rows = np.flatnonzero(named.maximal(totals[0]) & (totals[0] > max(unseen, 1)))
        rows = rows[_passing([strings[row] for row in rows], totals[0, rows], where, fold_case)]
        if len(rows) >= top or unseen < max(where.min_count, 2):
            break
        if all(offer.floor == 1 for offer in offers):
            return _from_documents(on_shards, top, settings, where, fold_case)
        depth *= 4
    # As in the walk over one suffix array, a string follows its extensions.
    rows = np.array(sorted(rows, key=lambda row: (-totals[0, row], strings[row] + _LAST))[:top], np.int64)
    spelt = Corpus.from_texts([_elected(strings[row], int(totals[0, row]), votes[row]) for row in rows.tolist()])
    phrase = text_column("substring", _("Phrase"), shortened(spelt, spelt.starts[:-1], spelt.starts[1:] - 1))
    counts, documents, repeating = totals[:, rows]
    numbered = count_columns(counts, documents, repeating, named.lengths[rows], settings.repeats)
    return Table.of([phrase, *numbered], len(rows))


def _offer(depth: int, where: PhraseFilter, workspace: Workspace) -> _Offer:
    index = workspace.index()
    found = maximal_substrings(index, index.within(index.suffixes, workspace.selected, Monitor()), 0, Monitor())
    # Only such conditions as pass on from a string to the maximal one that holds it.
    counts = found.counts * passing(index, found, PhraseFilter(contains=_held(where), min_length=where.min_length))
    floor = max(int(np.partition(counts, -depth)[-depth]) if len(counts) > depth else 0, 1)
    starts, lengths = found.positions[counts > floor], found.lengths[counts > floor]
    if lengths.sum() > _MOST_CHARACTERS:
        return _Offer(None, floor)
    return _Offer(_as_searched(index).extract_all(starts, starts + lengths), floor)


def _held(where: PhraseFilter) -> str:
    """Return a string that every row has, if there is one."""
    return where.contains or where.starts_with or where.ends_with


def _as_searched(index: Index) -> Corpus:
    return Corpus(index.copy.alphabet, index.copy.symbols, index.copy.starts, index.corpus.ids, {})


def _with_substrings(offers: list[_Offer]) -> list[str] | None:
    """Return the offered strings and all that lie within them, the shortest first, unless they are too many."""
    by_length: dict[int, set[str]] = defaultdict(set)
    for offer in offers:
        if offer.strings is None:
            return None
        for string in offer.strings:
            by_length[len(string)].add(string)
    longest, size = max(by_length, default=0), 0
    for length in range(longest, 1, -1):
        if (size := size + length * len(by_length[length])) > _MOST_CHARACTERS:
            return None
        by_length[length - 1].update(part for string in by_length[length] for part in (string[1:], string[:-1]))
    return [string for length in range(1, longest + 1) for string in sorted(by_length[length])]


def _from_documents(
    on_shards: OnShards, top: int, settings: SubstringSettings, where: PhraseFilter, fold_case: bool
) -> Table:
    """Every occurrence of a row lies in these documents, so its counts and its maximality are those of the whole."""
    texts, size = [], 0
    for own in on_shards(partial(_documents_with, _held(where))):
        _check_size(size := size + sum(map(len, own)))
        texts += own
    gathered = Workspace(Corpus.from_texts(texts), fold_case=fold_case)
    table = all_phrases(gathered, settings).table(where).ranked_by("count", limit=top)
    return Table([column for column in table.columns if column.name != "score"], table.rows)


def _documents_with(text: str, workspace: Workspace) -> list[str]:
    numbers = np.flatnonzero(search(workspace, text).counts if text else workspace.selected)
    _check_size(int(workspace.corpus.lengths[numbers].sum()))
    return list(map(workspace.corpus.text, numbers.tolist()))


def _check_size(characters: int) -> None:
    if characters > _MOST_CHARACTERS:
        raise InputError(
            "These rows reach down to phrases too rare or too long to gather from shards. "
            "Ask for fewer, raise the least count, or work without a cluster."
        )


def _count(named: Named, repeats: int, workspace: Workspace) -> _Counts:
    index = workspace.index()
    suffixes = index.within(index.suffixes, workspace.selected, Monitor())
    firsts, numbers = count_named(index, suffixes, named, repeats)
    present = np.flatnonzero(numbers[0])
    lengths = named.lengths[present]
    spelt = index.corpus.extract_all(*usual_spellings(index, suffixes, firsts[present], numbers[0, present], lengths))
    starts = suffixes[firsts[present]]
    pairs = zip(present.tolist(), spelt, _as_searched(index).extract_all(starts, starts + lengths), strict=True)
    return _Counts(numbers, {row: spelling for row, spelling, plain in pairs if spelling != plain})


def _passing(strings: list[str], counts: Array, where: PhraseFilter, fold_case: bool) -> Array:
    """Put the strings through the one filter, as a corpus of their own."""
    index = Index.build(Corpus.from_texts([*strings, ""]), fold_case=fold_case)
    starts = index.copy.starts[:-2]
    lengths = index.copy.starts[1:-1] - 1 - starts
    return passing(index, MaximalSubstrings(starts, starts, lengths, counts, counts, counts), where)


def _elected(folded: str, count: int, votes: Counter[str]) -> str:
    return Counter({folded: count - votes.total(), **votes}).most_common(1)[0][0]
