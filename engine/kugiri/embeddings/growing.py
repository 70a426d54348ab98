"""Grows lists of words from seeds, by Adsorption over the corpus's contexts and a table of classes.

Each seed spreads a label of its own. A candidate scores by the logarithms of what reaches it, so one that every seed
reaches beats one that a single, perhaps ambiguous, seed floods.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.embeddings.growing_contexts import Contexts
from kugiri.errors import InputError
from kugiri.learning.adsorption import Walk, adsorb
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.table import Column, Table, number_column, text_column

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PATIENCE = 20
"""Adsorption's β. With its usual 2, few walks go past a word's own neighbours."""
_MOST_LABELS = 10
"""More seeds than this share their labels."""
_NOTICED = 3
"""How many times its mean a label must be before more of it counts for less."""
_REJECTION = 0.6
_REASONS = 3


@dataclass(frozen=True, eq=False)
class ListGraph:
    """The nodes are the corpus's words, then the table's other instances, and last its classes."""

    contexts: Contexts
    others: dict[str, int]
    """The nodes of instances that have no contexts."""
    class_names: Sequence[str]
    walk: Walk

    @classmethod
    def joining(cls, contexts: Contexts, table: Iterable[Sequence[str]]) -> Self:
        """`table` has pairs of an instance and a class. An instance's classes weigh as much as its contexts."""
        from scipy.sparse import csr_array

        words, others, classes, pairs = contexts.vectors, dict[str, int](), dict[str, int](), set()
        for instance, name in table:
            row = words.find(instance)
            node = others.setdefault(instance, len(words) + len(others)) if row is None else row
            pairs.add((node, classes.setdefault(name, len(classes))))
        instances, kinds = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
        size = len(words) + len(others) + len(classes)
        weights = 1 / np.bincount(instances)[instances]
        memberships = csr_array((weights, (instances, kinds + size - len(classes))), shape=(size, size))
        links = contexts.links.copy()
        links.resize(size, size)
        walk = Walk.over((links + memberships + memberships.T).astype(np.float32), _PATIENCE)
        return cls(contexts, others, list(classes), walk)

    @functools.cached_property
    def words(self) -> list[str]:
        return [*self.contexts.vectors.words, *self.others]

    def find(self, word: str) -> int | None:
        row = self.contexts.vectors.find(word)
        return self.others.get(word) if row is None else row

    def nodes(self, words: Iterable[str]) -> list[int]:
        return list(dict.fromkeys(node for node in map(self.find, words) if node is not None))

    def absence(self, word: str) -> str:
        """Say that a word is not in the graph."""
        if near := self.contexts.vectors.near_spellings(word, 3):
            return _("{word} is absent or too rare; near spellings are {near}.").format(
                word=word, near=_(", ").join(near)
            )
        return _("{word} is absent or too rare.").format(word=word)

    def support(self, nodes: Sequence[int], monitor: Monitor) -> Floats:
        """Return how strongly some seeds reach each word: 0 for not at all."""
        seeds = np.zeros((len(self.walk.entropies), min(len(nodes), _MOST_LABELS)), np.float32)
        seeds[nodes, np.arange(len(nodes)) % _MOST_LABELS] = 1
        labels = adsorb(self.walk, seeds, monitor, tolerance=0.01 / len(seeds))[: len(self.words)]
        labels[nodes] = 0
        return np.log1p(labels / (_NOTICED * labels.mean(axis=0) + 1e-30)).mean(axis=1)


@dataclass(frozen=True, eq=False)
class Candidates:
    """The rows of the table are places in `nodes`."""

    name: str
    graph: ListGraph
    seeds: Sequence[int]
    nodes: Array
    """Best first."""
    scores: Floats
    notes: Sequence[str]
    """A sentence on any sample, and one for each seed that could not be used."""

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def words(self) -> list[str]:
        return [self.graph.words[node] for node in self.nodes.tolist()]

    def table(self) -> Table:
        """Return `list word score count like contexts`, and `classes` if there is a table of them."""
        counts = np.append(self.graph.contexts.vectors.counts, 0).take(self.nodes, mode="clip")
        columns = [
            text_column("list", _("List"), [self.name] * len(self)),
            text_column("word", _("Candidate"), self.words),
            number_column("score", _("Score"), self.scores, _("How strongly all the list's words lead to it."), 2),
            number_column("count", _("Count"), counts, _("Occurrences as a word.")),
            self._reasons("like", _("Most like"), self._likest, _("The list's words that are used most like it.")),
            self._reasons("contexts", _("Shared contexts"), self._frames, _("Where it and the list's words stand.")),
            self._reasons("classes", _("Shared classes"), self._classes, _("From your table of classes.")),
        ]
        return Table.of(columns if self.graph.class_names else columns[:-1], len(self))

    def _reasons(self, name: str, title: str, reasons: Callable[[int], Iterable[str]], help: str) -> Column:
        return text_column(name, title, [" · ".join(reasons(node)) for node in self.nodes.tolist()], help)

    @functools.cached_property
    def _corpus_seeds(self) -> Array:
        return np.array([seed for seed in self.seeds if seed < len(self.graph.contexts.vectors)], int)

    @functools.cached_property
    def _frame_support(self) -> Floats:
        frames = self.graph.contexts.frames[self._corpus_seeds]
        return frames.sum(axis=0) * np.bincount(frames.indices, minlength=frames.shape[1])

    @functools.cached_property
    def _class_support(self) -> Floats:
        support = self.graph.walk.steps[list(self.seeds)].sum(axis=0)
        support[: len(self.graph.words)] = 0
        return support

    def _likest(self, node: int) -> Iterable[str]:
        vectors, seeds = self.graph.contexts.vectors, self._corpus_seeds
        similarities = vectors.points[seeds] @ vectors.points[node] if node < len(vectors) else seeds[:0]
        return [vectors.words[seed] for seed in seeds[_strongest(similarities)].tolist()]

    def _frames(self, node: int) -> Iterable[str]:
        """Frames of punctuation alone explain little, and come last."""
        contexts = self.graph.contexts
        texts = map(contexts.frame_text, _shared(contexts.frames, node, self._frame_support, 3 * _REASONS))
        return [f"[{text}]" for text in sorted(texts, key=lambda text: not any(map(str.isalpha, text)))[:_REASONS]]

    def _classes(self, node: int) -> Iterable[str]:
        shared = _shared(self.graph.walk.steps, node, self._class_support)
        return [self.graph.class_names[other - len(self.graph.words)] for other in shared]


def rank(
    graph: ListGraph, name: str, members: Sequence[str], rejected: Sequence[str], top: int, monitor: Monitor
) -> Candidates:
    """Return the `top` best words that are in neither list. Those that the rejected words reach score less."""
    seeds, wrong = graph.nodes(members), graph.nodes(rejected)
    notes = [graph.absence(word) for word in [word for word in members if graph.find(word) is None][:10]]
    if not seeds:
        raise InputError("No word of {name} can be a seed. {reasons}", name=name, reasons=" ".join(notes))
    scores = graph.support(seeds, monitor.part(0, 0.6, _("Growing the list")))
    if wrong:
        scores -= _REJECTION * np.minimum(graph.support(wrong, monitor.part(0.6, 1)), scores)
    scores[seeds + wrong] = 0
    nodes = np.argsort(-scores, kind="stable")[: min(top or len(scores), np.count_nonzero(scores > 0))]
    return Candidates(name, graph, seeds, nodes, scores[nodes], notes)


def _strongest(weights: Floats, count: int = _REASONS) -> Array:
    return np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights > 0), count)]


def _shared(matrix: "csr_array", row: int, support: Floats, count: int = _REASONS) -> list[int]:
    """Return the columns in which a row and the seeds are both strongest."""
    own = slice(*matrix.indptr.take([row, row + 1], mode="clip"))
    columns = matrix.indices[own]
    return columns[_strongest(matrix.data[own] * support[columns], count)].tolist()
