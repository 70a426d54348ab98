"""Phrase structure and dependencies as one kind of tree, and the paths through it."""

import re
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.negation.words import Words, joint, symbols

_DEEPEST = 200
_BRACKET = re.compile(r"\(([^()*]*)|(\*)|\)")


class Meeting(NamedTuple):
    """Where the paths up from two words meet."""

    top: Ints
    branches: Ints
    """For each of the two words, the last node before the top, or the top if it is that word."""
    steps: Ints
    paths: Ints
    """For each of the two, one symbol for the labels on the way up, in which a repeated label counts once."""


class Trees(NamedTuple):
    """The first nodes are the words, and the last is a root above every sentence."""

    parents: Ints
    labels: Ints
    depths: Ints
    firsts: Ints
    lasts: Ints
    """The first and last word under each node."""

    @classmethod
    def of(cls, words: Words) -> Self | None:
        columns, count = words.layer.columns, len(words.layer)
        if "parse" not in columns and "head" not in columns:
            return None
        parents, labels = _phrases(words) if "parse" in columns else _dependencies(words)
        root = len(parents)
        parents = np.append(np.where(parents < 0, root, parents), root)
        depths = np.append(np.full(root, -1), 0)
        waiting, levels = np.arange(root), list[Array]()
        while len(waiting) and len(levels) < _DEEPEST:
            ready = depths[parents[waiting]] >= 0
            levels.append(waiting[ready])
            depths[levels[-1]], waiting = len(levels), waiting[~ready]
        parents[waiting], depths[waiting] = root, 1  # what a file has put in a circle
        firsts, lasts = (np.append(np.arange(count), np.full(root + 1 - count, edge)) for edge in (count - 1, 0))
        for level in reversed(levels):
            np.minimum.at(firsts, parents[level], firsts[level])
            np.maximum.at(lasts, parents[level], lasts[level])
        return cls(*(each.astype(np.int32) for each in (parents, np.append(labels, 0), depths, firsts, lasts)))

    def meet(self, one: Array, other: Array) -> Meeting:
        nodes = np.stack([one, other]).astype(np.int32)
        branches, steps, paths = nodes.copy(), np.zeros_like(nodes), np.zeros_like(nodes)
        apart = np.flatnonzero(nodes[0] != nodes[1])
        while len(apart):
            moving = (self.depths[nodes[1, apart]] > self.depths[nodes[0, apart]]).astype(int), apart
            here = nodes[moving]
            repeats = (steps[moving] > 0) & (self.labels[here] == self.labels[branches[moving]])
            paths[moving] = np.where(repeats, paths[moving], joint(paths[moving], self.labels[here]))
            branches[moving], nodes[moving] = here, self.parents[here]
            steps[moving] += 1
            apart = apart[nodes[0, apart] != nodes[1, apart]]
        return Meeting(nodes[0], branches, steps, paths)


def _phrases(words: Words) -> tuple[Array, Array]:
    """Read brackets in CoNLL 2005's manner, such as `(S(NP*)`. A word's own label is its tag."""
    parse, count = words.layer.columns["parse"], len(words.layer)
    pieces = [_BRACKET.findall(cell) for cell in parse.values]
    parents, labels, opened = [-1] * count, [], [-1]
    firsts = set(words.layer.sentences.tolist())
    for token, code in enumerate(parse.codes.tolist()):
        opened = [-1] if token in firsts else opened
        for label, word in pieces[code]:
            if word:
                parents[token] = opened[-1]
            elif label:
                parents.append(opened[-1])
                labels.append(label)
                opened.append(len(parents) - 1)
            elif len(opened) > 1:
                opened.pop()
    return np.array(parents, np.int64), np.append(words.form if words.tag is None else words.tag, symbols(labels))


def _dependencies(words: Words) -> tuple[Array, Array]:
    heads = words.layer.columns["head"]
    numbers = np.array([int(head[:9]) if head.isdecimal() else 0 for head in heads.values], np.int64)[heads.codes]
    firsts, stops = words.sentences_at(np.arange(len(numbers)))
    relations = words.column("deprel")
    parents = np.where((numbers > 0) & (numbers <= stops - firsts), firsts + numbers - 1, -1)
    return parents, np.zeros(len(parents), np.int32) if relations is None else relations
