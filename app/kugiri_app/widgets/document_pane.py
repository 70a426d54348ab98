"""One document: its id, its metadata and its text."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QWidget

from kugiri.arrays import Array
from kugiri.messages import _, ngettext
from kugiri.monitor import Monitor
from kugiri_app.jobs import Latest
from kugiri_app.lookup import Lookup
from kugiri_app.state import State
from kugiri_app.widgets.document_text import DocumentText
from kugiri_app.widgets.passages import Passages
from kugiri_app.widgets.plain import STRETCH, clipped, column, label, row, tool_tip

if TYPE_CHECKING:
    from kugiri.corpus.hits import Hits


class DocumentPane(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._reading = state, Latest(state.jobs, _("Opening a document"))
        self.document: int | None = None
        self.title, self._length = label(bold=True), label(faint=True)
        self.metadata, self.text = label(faint=True, wrap=True), DocumentText()
        self.metadata.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(row(self.title, STRETCH, self._length), self.metadata, self.text, grow=self.text))
        self.text.search_requested.connect(lambda text: state.lines_requested.emit(Lookup.of_string(text)))
        state.opened.connect(self.clear)
        self.clear()

    def clear(self) -> None:
        self._reading.abandon()
        self.document = None
        for each in self.title, self._length, self.metadata:
            each.clear()
        self.text.show_passages(None, _("Choose a document to read it here."))

    def show_document(self, document: int, start: int = 0, end: int = 0, hits: "Hits | None" = None) -> None:
        """Show a document at a span of its text, with any hits in it marked."""
        assert self._state.workspace
        corpus, self.document = self._state.workspace.corpus, document
        origin = int(corpus.starts[document])

        def read(monitor: Monitor) -> tuple[Passages, tuple[Array, Array] | None]:
            offsets = hits.offsets_in(document) if hits else None
            return Passages.of_document(corpus, document), offsets and (offsets[0] + origin, offsets[1] + origin)

        def show(result: tuple[Passages, tuple[Array, Array] | None]) -> None:
            length = int(corpus.starts[document + 1]) - origin - 1
            values = [f"{name}: {clipped(labels[document], 60)}" for name, labels in corpus.metadata.items()]
            self.title.setText(_("Document {id}").format(id=corpus.ids[document]))
            self._length.setText(ngettext("{count:,} character", "{count:,} characters", length).format(count=length))
            self.metadata.setText(clipped("  ·  ".join(values), 200))
            self.metadata.setToolTip(tool_tip("\n".join(values[:40])))
            self.metadata.setVisible(bool(values))
            self.text.show_document(*result, (origin + start, origin + end))

        self._reading.start(read, show)
