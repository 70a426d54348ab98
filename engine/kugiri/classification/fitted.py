"""A learned classifier: its scores, for prepared documents or for new ones, and its reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints, distinct
from kugiri.capacity import require_memory
from kugiri.classification import saved
from kugiri.classification.families import Finder, Grams, Text
from kugiri.classification.features import Features
from kugiri.classification.labelling import places_among
from kugiri.classification.reasons import Reason, find_reasons
from kugiri.classification.tally import Tally, count_block, tally
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.excerpt import Excerpt, batches
from kugiri.corpus.layer import Layer
from kugiri.corpus.search_copy import SearchCopy
from kugiri.corpus.variables import MISSING, Variable
from kugiri.learning.linear.model import Linear
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows
from kugiri.threads import in_parallel

_BYTES_A_SCORE = 32
"""Of a document in a class, until it is a probability."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """The work on a corpus that needs no label and fits nothing, so that all folds and learners may share it."""

    text: Text
    families: Sequence[Grams]
    counted: Tally


@dataclass(eq=False)
class Classifier:
    class_names: Sequence[str]
    fold_case: bool
    features: Features
    general: Linear
    """With domains, the combination for an unseen one."""
    by_domain: Mapping[str, Linear] = field(default_factory=dict)
    _reasons: Sequence[Sequence[Reason]] | None = None
    _learned_from: tuple[Text, Ints] | None = None
    """The text and each training document's label, kept until the reasons are asked for."""

    @property
    def needs_words(self) -> bool:
        return any(isinstance(family, Grams) and family.unit == "words" for family in self.features.families)

    @property
    def feature_count(self) -> int:
        return len(self.features.scales)

    @property
    def size(self) -> int:
        """How many features have a weight that is not 0."""
        return int(np.count_nonzero(self.general.weights.any(axis=1)))

    def rows(self, prepared: Prepared, documents: Array, monitor: Monitor | None = None) -> SparseRows:
        """Return the features of some prepared documents. They are the same after every epoch of one `learn`."""
        monitor, documents = monitor or Monitor(), np.arange(len(prepared.counted.lengths), dtype=np.int32)[documents]
        if not self.features.strings:
            if list(prepared.families) != list(self.features.families):
                raise ValueError("the documents were prepared with other features than the classifier has")
            return self.features.rows(prepared.counted, documents, monitor)
        counted = tally(prepared.text.of_documents(documents), self.features.families, monitor.part(0, 0.8))
        return self.features.rows(counted, np.arange(len(documents), dtype=np.int32), monitor.part(0.8, 1))

    def scores(
        self, prepared: Prepared, documents: Array, domains: Variable | None = None, monitor: Monitor | None = None
    ) -> Floats:
        """Return documents by classes. `domains` covers the whole corpus, and is matched to the model's by name."""
        return self.scores_of_rows(self.rows(prepared, documents, monitor), documents, domains)

    def scores_of_rows(self, rows: SparseRows, documents: Array, domains: Variable | None = None) -> Floats:
        scores = self.general.scores(rows)
        if domains:
            groups = domains.groups[documents]
            for group in distinct(groups[groups != MISSING]).tolist():
                if (model := self._for_domain(domains.values[group])) is not self.general:
                    own = np.flatnonzero(groups == group)
                    scores[own] = model.scores(rows, own)
        return scores

    def apply(self, corpus: Corpus, words: Layer | None, monitor: Monitor, domains: Variable | None = None) -> Floats:
        """Return the scores of every document of any corpus, in one pass that holds a block's features at a time."""
        require_memory(_BYTES_A_SCORE * len(corpus) * len(self.class_names), _("Classifying"))

        def score_batch(batch: Excerpt, monitor: Monitor) -> list[Floats]:
            text, finders = self._read(batch.corpus, words and batch.inward(words), monitor.part(0, 0.1))

            def score(block: tuple[int, int]) -> Floats:
                rows = self._block_rows(text, finders, *block)
                return self.scores_of_rows(rows, batch.documents[slice(*block)], domains)

            return in_parallel(score, text.blocks(), monitor.part(0.1, 1))

        return np.concatenate(
            [part for each in batches(corpus, monitor, whole_documents=True) for part in score_batch(*each)]
        )

    def deciding(self, label: int, count: int, monitor: Monitor | None = None) -> Sequence[Reason]:
        """Return the strings that speak most for a class. The first call reads the training text: keep it to a job."""
        return self._all_reasons(monitor or Monitor())[label][:count]

    def contributions(
        self, corpus: Corpus, document: int, label: int, words: Layer | None = None, domain: str = ""
    ) -> Floats:
        """Return what each stored code point of a document adds to a class's score. The bias is the rest of it.

        A feature's part is shared equally among its occurrences, and each one's among its characters.
        """
        start, end = corpus.starts[document : document + 2].tolist()
        if words is not None:
            own = words.between(start, end)
            words = Layer(words.starts[own], words.ends[own], np.array([0, own.stop - own.start])).shifted(-start)
        text, finders = self._read(Corpus.from_texts([corpus.text(document)]), words, Monitor())
        row, steps = self._block_rows(text, finders, 0, 1), np.zeros(end - start)
        if not len(row.columns):
            return steps[:-1]
        order, wanted = np.argsort(row.columns), np.zeros(self.feature_count, bool)
        parts = (row.values * self._for_domain(domain).weights[row.columns, label])[order]
        wanted[row.columns] = True
        for found in self.features.occurrences(finders, 0, 1, wanted):
            entries = np.searchsorted(row.columns[order], found.columns)
            starts, ends = text.copy.stored(found.starts), text.copy.stored(found.ends)
            shares = parts[entries] / np.bincount(entries)[entries] / (ends - starts)
            steps += np.bincount(starts, shares, len(steps)) - np.bincount(ends, shares, len(steps))
        return np.cumsum(steps)[:-1]

    def to_model(self, monitor: Monitor | None = None) -> Model:
        reasons = self._all_reasons(monitor or Monitor())
        return saved.to_model(
            saved.Parts(self.class_names, self.fold_case, self.features, self.general, self.by_domain, reasons)
        )

    @classmethod
    def from_model(cls, model: Model) -> Self:
        return cls(*saved.from_model(model))

    def _for_domain(self, name: str) -> Linear:
        [place] = places_among([name], list(self.by_domain))
        return self.general if place == MISSING else list(self.by_domain.values())[place]

    def _read(self, corpus: Corpus, words: Layer | None, monitor: Monitor) -> tuple[Text, list[Finder]]:
        text = Text(SearchCopy.of(corpus, fold_case=self.fold_case, monitor=monitor), words)
        return text, [family.finder(text) for family in self.features.families]

    def _block_rows(self, text: Text, finders: Sequence[Finder], first: int, stop: int) -> SparseRows:
        counted = Tally(
            [count_block(find, first, stop) for find in finders], np.diff(text.copy.starts[first : stop + 1]) - 1
        )
        return self.features.rows(counted, np.arange(stop - first, dtype=np.int32), Monitor())

    def _all_reasons(self, monitor: Monitor) -> Sequence[Sequence[Reason]]:
        if source := self._learned_from:
            self._reasons = find_reasons(self.features, self.general.weights, *source, monitor)
            self._learned_from = None
        assert self._reasons is not None
        return self._reasons
