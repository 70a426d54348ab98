"""A treebank as the right answers of the tagger and the parser."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Ints
from kugiri.corpus.layer import Layer
from kugiri.labels import Labels
from kugiri.syntax.analyser import Scheme, given_arcs
from kugiri.syntax.annotated import heads_in, numbered, sentence_starts, used_values
from kugiri.syntax.projective import lifted
from kugiri.syntax.transitions.states import NONE, ROOT
from kugiri.syntax.trees import column_of

_LEAST_LIFTS = 5
_MOST_LIFTED_LABELS = 24
"""Each label slows the parser, so rarer kinds of lifted arc keep their plain label and are never lowered."""


class Answers(NamedTuple):
    scheme: Scheme
    tags: Ints
    arcs: Ints
    """What is given to the parser in training."""


def answers_of(layer: Layer, system: str) -> Answers:
    upos, xpos, deprel = (column_of(layer, name) for name in ("upos", "xpos", "deprel"))
    tags = np.column_stack([numbered(labels, used_values(labels)) for labels in (upos, xpos)])
    heads = heads_in(layer)
    reachable = lifted(heads, layer.sentences)
    root = deprel.values[int(np.bincount(deprel.codes[heads == ROOT]).argmax())]
    relations = used_values(deprel.take(heads != ROOT)) or ["dep"]

    labels = np.where(heads == ROOT, NONE, numbered(deprel, relations))
    moved = np.flatnonzero(reachable != heads)
    moves = np.column_stack([labels[moved], labels[sentence_starts(layer.sentences)[moved] + heads[moved]]])
    kinds, counts = np.unique(moves, axis=0, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:_MOST_LIFTED_LABELS]
    lifts = kinds[commonest[counts[commonest] >= max(_LEAST_LIFTS, len(layer) // 10_000)]]
    for label, lift in enumerate(lifts, len(relations)):
        labels[moved[(moves == lift).all(axis=1)]] = label

    pairs = np.ascontiguousarray(np.unique(tags, axis=0))
    scheme = Scheme(used_values(upos), used_values(xpos), pairs, relations, root, lifts, system)
    return Answers(scheme, tags, given_arcs(reachable, labels, layer.sentences))


def tag_accuracy(scheme: Scheme, gold: Layer, tags: Ints) -> float:
    """Return the share of the words with the right UPOS, or with the right XPOS if that is all there is."""
    part, name, values = (0, "upos", scheme.upos) if any(scheme.upos) else (1, "xpos", scheme.xpos)
    return float(np.mean(numbered(column_of(gold, name), values) == tags[:, part]))


def labelled_attachment(scheme: Scheme, gold: Layer, heads: Ints, relations: Ints) -> float:
    """Return the share of the words with the right head and relation, whatever its subtype."""
    deprel, names = column_of(gold, "deprel"), [*scheme.relations, scheme.root]
    plain = Labels.of(name.partition(":")[0] for name in [*deprel.values, *names]).codes
    same = plain[deprel.codes] == plain[len(deprel.values) :][relations]
    return float(np.mean(same & (heads == heads_in(gold))))
