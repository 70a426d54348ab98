"""Text in which people have marked negation, and what it teaches about some words."""

import itertools
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.marked_text import Stretches
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.negation.cues import GAP, INFIX, LONGEST, PREFIX, SUFFIX, Cues, Pattern
from kugiri.negation.words import Words

LABELS = ("cue", "scope")
CUE, SCOPE = range(2)
"""The codes of the labels in the spans of negations. A cue and its scope share a group."""


class Annotated(NamedTuple):
    corpus: Corpus
    words: Layer | None
    sentences: tuple[Ints, Ints]
    """The spans of those in which every negation is marked."""
    spans: Spans

    @property
    def given_words(self) -> Layer | None:
        """The words of those sentences, if there is a layer."""
        if self.words is None:
            return None
        return self.words.take_sentences(
            np.flatnonzero(Stretches(*self.sentences).touching(*self.words.sentence_spans))
        )


def negation_spans(spans: Spans, sentence_starts: Ints, cue_label: str, scope_label: str) -> Spans:
    """Return the spans with two labels as negations. A scope with no cue in its group takes its sentence's nearest."""
    wanted = {scope_label.casefold(): SCOPE, cue_label.casefold(): CUE}
    codes = np.array([wanted.get(label.casefold(), -1) for label in spans.labels.values], np.int32)[spans.labels.codes]
    spans, codes = spans.take(codes >= 0), codes[codes >= 0]
    cues, groups = np.flatnonzero(codes == CUE), spans.groups.copy()
    sentences = sentence_starts.searchsorted(spans.starts, "right")
    loose, cue_sentences, served = np.flatnonzero(~np.isin(groups, groups[cues])), sentences[cues], set()
    for scope in loose[np.argsort((spans.ends - spans.starts)[loose], kind="stable")]:  # An inner one chooses first.
        near = cues[slice(*cue_sentences.searchsorted([sentences[scope], sentences[scope] + 1]))]
        gaps = np.maximum(spans.starts[near] - spans.ends[scope], spans.starts[scope] - spans.ends[near]).clip(0)
        choices = zip(gaps.tolist(), groups[near].tolist(), strict=True)
        groups[scope] = min(choices, key=lambda each: (each[0], each[1] in served), default=(0, -1))[1]
        served.add(groups[scope])
    return Spans(spans.starts, spans.ends, Labels(LABELS, codes), groups, spans.confidence).take(groups >= 0)


def _pieces_by_group(spans: Spans, code: int) -> dict[int, list[tuple[int, int]]]:
    """Return the stretches of each negation's cue, or of its scope."""
    chosen, pieces = spans.take(spans.labels.codes == code), defaultdict(list)
    for start, end, group in zip(chosen.starts.tolist(), chosen.ends.tolist(), chosen.groups.tolist(), strict=True):
        pieces[group].append((start, end))
    return pieces


class Lesson(NamedTuple):
    patterns: list[Pattern]
    cues: Cues
    scopes: Array
    """Ascending: `pair_keys` of each cue with each word of its scope."""


def pair_keys(cues: Cues, numbers: Array, tokens: Array) -> Array:
    return cues.tokens[numbers, 0].astype(np.int64) << 32 | tokens


def lesson(words: Words, spans: Spans) -> Lesson:
    """Return the negations in terms of these words. Those that lie outside them are passed over."""
    numbers: dict[Pattern, int] = {}
    cues, keys, scopes = [], [], _pieces_by_group(spans, SCOPE)
    for group, pieces in _pieces_by_group(spans, CUE).items():
        if not (tokens := _tokens(words, pieces)):
            continue
        tokens = [token for token in tokens if not words.punctuation[token]] or tokens
        tokens = [token for token in tokens[:LONGEST] if token < words.sentences_at(np.array(tokens[0]))[1]]
        pattern, affix = _pattern(words, tokens, pieces)
        cues.append(Cues.of(numbers.setdefault(pattern, len(numbers)), list(np.array([tokens]).T), np.array([affix])))
        keys += [tokens[0] << 32 | token for token in _tokens(words, scopes.get(group, []))]
    return Lesson(list(numbers), Cues.joined(cues), np.sort(np.array(keys, np.int64)))


def _tokens(words: Words, pieces: list[tuple[int, int]]) -> list[int]:
    firsts, stops = words.covered(*np.array(pieces, np.int32).reshape(-1, 2).T)
    return sorted({token for first, stop in zip(firsts, stops, strict=True) for token in range(first, stop)})


def _pattern(words: Words, tokens: list[int], pieces: list[tuple[int, int]]) -> tuple[Pattern, tuple[int, int]]:
    form, origin = words.forms[tokens[0]], int(words.layer.starts[tokens[0]])
    start, end = max(pieces[0][0] - origin, 0), min(pieces[-1][1] - origin, len(form))
    if len(tokens) == 1 and 0 < end - start < min(len(form), words.layer.ends[tokens[0]] - origin):
        return Pattern((form[start:end],), PREFIX if not start else SUFFIX if end == len(form) else INFIX), (start, end)
    forms = [form]
    for before, token in itertools.pairwise(tokens):
        forms += [GAP] * (token > before + 1) + [words.forms[token]]
    return Pattern(tuple(forms)), (0, 0)
