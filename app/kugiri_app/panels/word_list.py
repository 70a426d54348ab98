"""The chosen layer's vocabulary."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QSpinBox, QWidget

import kugiri
from kugiri.messages import _
from kugiri.table import Table
from kugiri_app.jobs import Latest
from kugiri_app.lookup import Lookup
from kugiri_app.state import State
from kugiri_app.widgets.plain import column, label
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView

if TYPE_CHECKING:
    from kugiri.lexicon.vocabulary import Vocabulary


class VocabularyTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._counting = state, Latest(state.jobs, _("Counting words"))
        self._vocabulary: Vocabulary | None = None
        self.shortest = QSpinBox(minimum=1, maximum=99)
        self.shortest.setAccessibleName(_("Shortest"))
        tools = [label(_("Shortest")), self.shortest]
        self.table = TableView(state, "vocabulary", {"word": Look(grows=90)}, tools=tools)
        self.setLayout(column(self.table))
        self.shortest.valueChanged.connect(self._list)
        self.table.chosen.connect(self._show_lines)
        self.table.clicked.connect(self._show_lines)
        state.opened.connect(self._reset)

    def refresh(self) -> None:
        layer = self._state.layer
        self._forget(_("The learned words will be listed here.") if layer is None else _("Counting words…"))
        if layer is not None:
            work = self._state.with_index(lambda space, monitor: kugiri.vocabulary(space, layer, monitor), "words")
            self._counting.start(work, self._show, lambda job: self._forget(job.outcome))

    def _reset(self) -> None:
        self._forget("")
        self.table.reset()
        self.shortest.setValue(1)

    def _forget(self, placeholder: str) -> None:
        self._counting.abandon()
        self._vocabulary = None
        self.table.clear(placeholder)

    def _show(self, vocabulary: "Vocabulary") -> None:
        self._vocabulary = vocabulary
        self._list()

    def _list(self) -> None:
        vocabulary, shortest = self._vocabulary, self.shortest.value()
        if vocabulary is not None:
            none = _("No word is this long in the documents that pass the filter.")
            self.table.load(lambda monitor: _at_least(shortest, _labels_first(vocabulary.table())), none)

    def _show_lines(self, word: int, column_name: str) -> None:
        layer = self._state.layer
        assert self._vocabulary is not None and layer is not None
        text = self._vocabulary.text(word)
        as_word = Lookup.of_word(text, layer, self._state.layer_name)
        self._state.lines_requested.emit(Lookup.of_string(text) if column_name == "as_substring" else as_word)


def _labels_first(words: Table) -> Table:
    """Put the class and the lemma beside the word, where a narrow tab shows them."""
    return replace(words, columns=sorted(words.columns, key=lambda column: column.numeric))


def _at_least(length: int, words: Table) -> Table:
    return words.where(np.array(words["length"]) >= length) if length > 1 else words
