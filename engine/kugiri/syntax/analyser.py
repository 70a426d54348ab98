"""A tagger and a parser with their labels, at work and as a `Model`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.syntax.annotated import sentence_starts
from kugiri.syntax.features import Features, checked_keys, embeddings_of, labelled
from kugiri.syntax.projective import lower
from kugiri.syntax.settings import MAX_BEAM, SYNTAX
from kugiri.syntax.transitions.parsing import parsing
from kugiri.syntax.transitions.states import (
    ARC_EAGER,
    ARC_STANDARD,
    FIRST_DEPENDENT,
    GIVEN_HEAD,
    GIVEN_LABEL,
    GIVEN_PART,
    LAST_DEPENDENT,
    NONE,
    ROOT,
    System,
    nothing_given,
)
from kugiri.syntax.transitions.tagging import tagging
from kugiri.syntax.transitions.transducer import Sentences, Transducer

_KINDS = {"arc-standard": ARC_STANDARD, "arc-eager": ARC_EAGER}


class Scheme(NamedTuple):
    """The labels of a treebank."""

    upos: Sequence[str]
    xpos: Sequence[str]
    pairs: Ints
    """The UPOS and XPOS that occur together."""
    relations: Sequence[str]
    root: str
    lifts: Ints
    """The further labels of lifted arcs: a relation, and that of the true head."""
    system: str

    @property
    def tagging(self) -> System:
        return tagging(self.pairs)

    @property
    def parsing(self) -> System:
        return parsing(_KINDS[self.system], len(self.relations) + len(self.lifts))

    def tag_features(self, tags: Ints) -> list[Features]:
        return [labelled("upos", Labels(self.upos, tags[:, 0])), labelled("xpos", Labels(self.xpos, tags[:, 1]))]

    def tags(self, tagger: Transducer, words: Sentences, beam: int, monitor: Monitor) -> Ints:
        """Return the UPOS and XPOS of each word. What is given stands, even if the two were never seen together."""
        found, given = self.pairs[tagger.decode(words, beam, monitor)[0]], words.given[:, [GIVEN_LABEL, GIVEN_PART]]
        return np.where(given == NONE, found, given)

    def tagged(self, known: Array, words: Sentences, tags: Ints, given: Ints) -> Sentences:
        """Return the tagger's input as the parser's."""
        features = np.hstack([words.features, embeddings_of(known, self.tag_features(tags))])
        return Sentences(features, words.bounds, given)

    def trees(self, parser: Transducer, words: Sentences, beam: int, monitor: Monitor) -> tuple[Ints, Ints]:
        """Return each word's head and relation. The root's is `NONE`."""
        labels, heads = parser.decode(words, beam, monitor)
        plain = np.column_stack([np.arange(len(self.relations)), np.full(len(self.relations), NONE)])
        relations, wanted = np.vstack([plain, self.lifts, [NONE, NONE]]).T.astype(np.int32).take(labels, axis=1)
        wanted[words.given[:, GIVEN_HEAD] != NONE] = NONE
        lower(heads, words.bounds, relations, wanted)
        return heads, relations


class Analyser(NamedTuple):
    scheme: Scheme
    known: Array
    tagger: Transducer
    parser: Transducer
    beam: int

    @classmethod
    def from_model(cls, model: Model) -> "Analyser":
        if model.kind != SYNTAX:
            raise InputError("This model is not a parser. Choose one that was learned from a treebank.")
        try:
            details, tagger, parser = model.details, model.part("tagger"), model.part("parser")
            upos, xpos, relations = (_distinct_strings(details[name]) for name in ("upos", "xpos", "relations"))
            pairs = _pairs(model.arrays["pairs"], len(upos), len(xpos))
            lifts = _pairs(model.arrays["lifts"], len(relations), len(relations))
            scheme = Scheme(upos, xpos, pairs, relations, str(details["root"]), lifts, details["system"])
            known, beam = checked_keys(model.arrays["features"]), int(details["beam"])
            if not tagger or not parser or not 1 <= beam <= MAX_BEAM:
                raise ValueError("a part is missing")
            tagging, parsing = scheme.tagging, scheme.parsing
            parts = (
                Transducer.from_model(tagger, tagging, len(known)),
                Transducer.from_model(parser, parsing, len(known)),
            )
        except (LookupError, TypeError, ValueError, OverflowError):
            raise InputError("The parser's model is damaged. Learn and save it again.") from None
        return cls(scheme, known, *parts, beam)

    def to_model(self) -> Model:
        scheme = self.scheme
        parts = Model.of_parts(SYNTAX, [self.tagger.to_model("tagger"), self.parser.to_model("parser")])
        arrays = {"features": self.known, "pairs": scheme.pairs, "lifts": scheme.lifts}
        details = {name: value for name, value in scheme._asdict().items() if name not in arrays}
        return Model(SYNTAX, {**parts.details, **details, "beam": self.beam}, {**parts.arrays, **arrays})


def given_tags(upos: Ints, xpos: Ints) -> Ints:
    given = nothing_given(len(upos))
    given[:, GIVEN_LABEL], given[:, GIVEN_PART] = upos, xpos
    return given


def given_arcs(heads: Ints, labels: Ints, sentences: Ints) -> Ints:
    given, firsts, words = nothing_given(len(heads)), sentence_starts(sentences), np.flatnonzero(heads >= 0)
    given[:, GIVEN_HEAD], given[:, GIVEN_LABEL] = heads, labels
    owners, places = firsts[words] + heads[words], (words - firsts[words]).astype(np.int32)
    np.minimum.at(given[:, FIRST_DEPENDENT], owners, places)
    np.maximum.at(given[:, LAST_DEPENDENT], owners, places)
    given[heads == ROOT, FIRST_DEPENDENT] = 0  # All that stands before the root must come under it.
    return given


def _distinct_strings(values: Sequence[str]) -> list[str]:
    if not values or not all(isinstance(value, str) for value in values) or len(set(values)) < len(values):
        raise ValueError("the labels are not distinct strings")
    return list(values)


def _pairs(array: Array, *limits: int) -> Ints:
    pairs = array.astype(np.int32, order="C", casting="safe")
    if pairs.shape[1:] != (2,) or ((pairs < 0) | (pairs >= limits)).any():
        raise ValueError("a label is out of range")
    return pairs
