"""Takes layers apart and puts them together, with no more memory than the result needs."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from kugiri.arrays import Array, Ints, distinct, ranges
from kugiri.corpus.layer import Layer, joined_columns
from kugiri.corpus.ranges import Ranges
from kugiri.labels import Labels

TOKENS_AT_ONCE = 1 << 22
BYTES_A_TOKEN = 12
"""Of a layer with one column."""


def sentence_blocks(layer: Layer) -> Iterator[tuple[int, Layer]]:
    """Yield runs of whole sentences, each after the number of its first token. They share the layer's memory."""
    marks = np.array([*range(0, len(layer), TOKENS_AT_ONCE), len(layer)], np.int32)
    for first, stop in itertools.pairwise(distinct(layer.sentences.searchsorted(marks)).tolist()):
        tokens = slice(*layer.sentences[[first, stop]].tolist())
        columns, comments = _taken(layer.columns, tokens), _taken(layer.sentence_columns, slice(first, stop))
        sentences = layer.sentences[first : stop + 1] - tokens.start
        yield tokens.start, Layer(layer.starts[tokens], layer.ends[tokens], sentences, columns, comments)


def tokens_in(layer: Layer, tokens: Ranges, shifts: Array | None = None) -> Layer:
    """Return some ranges of tokens, each moved by its shift. A range begins a sentence."""
    chosen, _owners, firsts = _sentences_in(layer, tokens)
    return Layer(
        tokens.take(layer.starts, shifts),
        tokens.take(layer.ends, shifts),
        np.append(firsts, np.int32(tokens.length)),
        {name: Labels(labels.values, tokens.take(labels.codes)) for name, labels in layer.columns.items()},
        _taken(layer.sentence_columns, chosen),
    )


def joined_in_turn(parts: Iterable[Layer]) -> Layer:
    """Do as `Layer.joined` does, but let each part go before the next is made."""
    starts, ends, sentences = np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(1, np.int32)
    columns, comments, counts = dict[str, Labels](), list[Mapping[str, Labels]](), list[int]()
    for part in parts:
        before = len(starts)
        for name in dict.fromkeys([*columns, *part.columns]):
            old = columns[name] if name in columns else Labels.repeated("", before)
            new = _coded_after(old, part.columns[name] if name in part.columns else Labels.repeated("", len(part)))
            _extend(old.codes, new.codes)
            columns[name] = Labels(new.values, old.codes)
        for whole, more in (starts, part.starts), (ends, part.ends), (sentences, part.sentences[1:] + before):
            _extend(whole, more)
        comments.append(part.sentence_columns)
        counts.append(part.sentence_count)
    return Layer(starts, ends, sentences, columns, joined_columns(comments, counts))


def spliced(base: Layer, patch: Layer) -> Layer:
    """Return `base` with the sentences of `patch` in place of the words that they overlap."""
    starts, ends = patch.sentence_spans
    gone = Ranges.merged(*(replaced := (base.ends.searchsorted(starts, "right"), base.starts.searchsorted(ends))))
    kept = Ranges(np.append(np.int32(0), gone.ends), np.append(gone.starts, np.int32(len(base))))
    if not kept.length:
        return patch
    owners = gone.starts.searchsorted(replaced[0], "right") - 1
    bounds = patch.sentences[owners.searchsorted(np.arange(len(gone.starts) + 1))]
    new = Ranges(bounds[:-1], bounds[1:])

    def merge(old: Ints, given: Ints) -> Ints:
        both = np.empty(kept.length + len(patch), np.int32)
        kept.copy(old, both, kept.offsets[:-1] + bounds)
        new.copy(given, both, kept.offsets[1:] + bounds)
        return both

    def column(name: str) -> Labels:
        old, given = (each.columns[name] if name in each.columns else _blank(len(each)) for each in (base, patch))
        given = _coded_after(old, given)
        return Labels(given.values, merge(old.codes, given.codes))

    chosen, kept_owners, firsts = _sentences_in(base, kept)
    firsts = np.append(firsts + bounds[kept_owners], patch.sentences[:-1] + kept.offsets[owners + 1])
    order = np.argsort(firsts, kind="stable")
    comments = [_taken(base.sentence_columns, chosen), patch.sentence_columns]
    return Layer(
        merge(base.starts, patch.starts),
        merge(base.ends, patch.ends),
        np.append(firsts[order], np.int32(kept.length + len(patch))),
        {name: column(name) for name in dict.fromkeys([*base.columns, *patch.columns])},
        _taken(joined_columns(comments, [len(chosen), patch.sentence_count]), order),
    )


def _sentences_in(layer: Layer, tokens: Ranges) -> tuple[Array, Array, Ints]:
    """Return each sentence that a range has tokens of, the number of that range, and where those tokens go."""
    firsts = layer.sentences.searchsorted(tokens.starts, "right") - 1
    stops = np.where(tokens.ends > tokens.starts, layer.sentences.searchsorted(tokens.ends), firsts)
    chosen = ranges(firsts, stops)
    owners = np.cumsum(stops - firsts).searchsorted(np.arange(len(chosen)), "right")
    return chosen, owners, tokens.offsets[owners] + np.maximum(layer.sentences[chosen] - tokens.starts[owners], 0)


def _taken(columns: Mapping[str, Labels], rows: Array | slice) -> dict[str, Labels]:
    return {name: labels.take(rows) for name, labels in columns.items()}


def _blank(count: int) -> Labels:
    return Labels([""], np.broadcast_to(np.int32(0), count))


def _coded_after(earlier: Labels, labels: Labels) -> Labels:
    """Return the labels under values that begin with the earlier ones."""
    return Labels.joined([earlier.take(slice(0)), labels])


def _extend(whole: Ints, more: Ints) -> None:
    whole.resize(len(whole) + len(more), refcheck=False)  # in place, so that it is never held twice
    whole[len(whole) - len(more) :] = more
