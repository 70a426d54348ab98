"""The strongest bonds among the main words of a text, or among the collocates of a node."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.collocations.collocates import Collocates, meetings
from kugiri.collocations.contexts import Contexts, Node
from kugiri.collocations.measures import Bonds
from kugiri.collocations.pairs import pair_bonds
from kugiri.collocations.picture import ASPECT, NetworkPicture
from kugiri.collocations.settings import MEASURES, NetworkSettings
from kugiri.corpus.hits import Hits
from kugiri.learning.communities import adjacency, find_communities, modularity
from kugiri.learning.graph_layout import lay_out
from kugiri.lexicon.word_filter import Hidden
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.table import Table, number_column, text_column

NODE = -1
"""In place of a word number: the node that the network is around."""


@dataclass(frozen=True, eq=False)
class Network:
    """Vertices are the rows of `nodes()`, the most frequent first. Edges are those of `edges()`, strongest first."""

    contexts: Contexts
    settings: NetworkSettings
    node: Node | None
    hidden: Hidden
    considered: int
    """How many words might have had an edge."""
    words: Array
    texts: Sequence[str]
    counts: Array
    ends: Array
    """The two vertices of each edge. The node, if it is one of them, is the first."""
    bonds: Bonds
    communities: Array
    points: Floats

    @classmethod
    def of(
        cls, contexts: Contexts, hidden: Hidden, node: Node | None, settings: NetworkSettings, monitor: Monitor
    ) -> Self:
        vocabulary = contexts.vocabulary
        if node is None:
            shown = np.flatnonzero(hidden.shown)
            words = shown[np.argsort(-contexts.frequencies[shown], kind="stable")[: settings.words]]
            ends, bonds = pair_bonds(contexts, words, settings, monitor.part(0, 0.6))
            chosen = _strongest(bonds, settings)[: settings.edges]
        else:
            words, ends, bonds = _around(contexts, hidden, node, settings, monitor.part(0, 0.6))
            chosen = _connected(ends, _strongest(bonds, settings), settings.edges)

        counts = np.append(vocabulary.counts, len(node or ()))[words]
        joined = np.flatnonzero(np.bincount(ends[chosen].ravel(), minlength=len(words)))
        kept = joined[np.argsort(-counts[joined], kind="stable")]
        vertex_of = np.zeros(len(words), int)
        vertex_of[kept] = np.arange(len(kept))
        ends = vertex_of[ends[chosen]]
        texts = [node.text if node and word == NODE else vocabulary.text(word) for word in words[kept].tolist()]

        graph = adjacency(len(kept), ends)
        communities = find_communities(graph, settings.seed)
        monitor.progress(0.7)
        points = lay_out(graph, communities, settings.seed, ASPECT)
        found = words[kept], texts, counts[kept], ends, bonds.take(chosen), communities, points
        return cls(contexts, settings, node, hidden, len(words), *found)

    @property
    def focus(self) -> int | None:
        """The node's vertex."""
        return next(iter(np.flatnonzero(self.words == NODE).tolist()), None)

    @property
    def modularity(self) -> float:
        return modularity(adjacency(len(self.words), self.ends), self.communities)

    def nodes(self) -> Table:
        """Return `word count community degree`."""
        degrees = np.bincount(self.ends.ravel(), minlength=len(self.words))
        columns = [
            text_column("word", _("Word"), self.texts),
            number_column("count", _("Count"), self.counts, _("Occurrences.")),
            number_column("community", _("Community"), self.communities + 1, _("The largest is 1.")),
            number_column("degree", _("Edges"), degrees),
        ]
        return Table.of(columns, len(self.words))

    def edges(self) -> Table:
        """Return `source target count` and the measures."""
        sources, targets = ([self.texts[vertex] for vertex in side] for side in self.ends.T.tolist())
        columns = [
            text_column("source", _("Word"), sources),
            text_column("target", _("With"), targets),
            number_column("count", _("Count"), self.bonds.count, _("How often the two meet.")),
            *self.bonds.columns(),
        ]
        return Table.of(columns, len(self.ends))

    def figure(self) -> NetworkPicture:
        settings = self.settings
        within = {
            "window": _("within {span} words").format(span=settings.span),
            "sentence": _("in sentences"),
            "paragraph": _("in paragraphs"),
            "document": _("in documents"),
        }[settings.within]
        title = _("Words around “{node}”").format(node=self.node.text) if self.node else _("Words that go together")
        return NetworkPicture(
            title=title,
            key=_("Circle: count. Colour: community. Line: {measure} {within}; dashed between communities.").format(
                measure=_(MEASURES[settings.measure]), within=within
            ),
            nodes=self.nodes(),
            edges=self.edges(),
            measure=settings.measure,
            ends=self.ends,
            points=self.points,
            focus=self.focus,
        )

    def summary(self) -> str:
        """Return what was drawn, and what was left out."""
        template = _("Words with an edge: {drawn} of {considered}. Communities: {count}, modularity {modularity:.2f}.")
        count = len(set(self.communities.tolist()))
        drawn = template.format(
            drawn=len(self.words), considered=self.considered, count=count, modularity=self.modularity
        )
        return " ".join(filter(None, [drawn if count else _("No two words go together."), self.hidden.summary()]))

    def hits(self, edge: int) -> Hits:
        """Return where the two words of an edge meet."""
        first, second = self.ends[edge].tolist()
        vocabulary = self.contexts.vocabulary
        node = self.node if self.node and first == self.focus else Node.of_word(vocabulary, self.words[first])
        return meetings(self.contexts, node, self.settings.meeting, self.texts[second])


def _strongest(bonds: Bonds, settings: NetworkSettings) -> Array:
    """Return the pairs that meet often enough, and no less than by chance, from the strongest down."""
    fit = np.flatnonzero((bonds.count >= settings.min_together) & (bonds.count >= bonds.expected))
    return fit[np.lexsort([-bonds.count[fit], -bonds.by(settings.measure)[fit]])]


def _around(
    contexts: Contexts, hidden: Hidden, node: Node, settings: NetworkSettings, monitor: Monitor
) -> tuple[Array, Array, Bonds]:
    """Return a node's strongest collocates and then the node itself, with every pair of them and its measures."""
    with_node = Collocates.of(contexts, node, settings.meeting, monitor.part(0, 0.5)).bonds
    wanted = hidden.shown
    wanted[contexts.vocabulary.words[node.firsts[node.stops - node.firsts == 1]]] = False  # They are the node.
    words = _strongest(with_node, settings)
    words = words[wanted[words]][: min(settings.words - 1, (settings.edges + 1) // 2)]  # to leave edges among them
    ends, bonds = pair_bonds(contexts, words, settings, monitor.part(0.5, 1))
    spokes = np.column_stack([np.full(len(words), len(words)), np.arange(len(words))])
    return np.append(words, NODE), np.vstack([spokes, ends]), Bonds.joined(with_node.take(words), bonds)


def _connected(ends: Array, strongest: Array, count: int) -> Array:
    """Return so many of the strongest edges, with those of a maximum spanning tree (Kruskal 1956) among them."""
    trees, spanning = np.arange(ends.max(initial=0) + 1), np.zeros(len(strongest), bool)
    for place, (first, second) in enumerate(ends[strongest].tolist()):
        if trees[first] != trees[second]:
            trees[trees == trees[first]], spanning[place] = trees[second], True
    return strongest[spanning | (np.cumsum(~spanning) <= count - spanning.sum())]
