"""The report that accounts for every file and row of an import."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from kugiri.formats.reading import Reading
from kugiri.messages import _, ngettext
from kugiri_app.state import State
from kugiri_app.widgets.plain import STRETCH, button, column, label, row
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView

_FAILURES_SHOWN = 50
_LOOKS = {"file": Look(grows=190, keeps_end=True), "message": Look(grows=120, keeps_end=True)}


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, state: State, reading: Reading) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Import report"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.table = TableView(state, "import-report", _LOOKS, tools=[label(summary(reading), bold=True)])
        self.message = QPlainTextEdit(readOnly=True)
        self.message.setAccessibleName(_("Messages"))
        self.message.setMaximumHeight(110)
        self.message.setPlaceholderText(_("There is nothing to note."))
        self.message.setPlainText("\n".join([*map(str, reading.failures[:_FAILURES_SHOWN]), *reading.notes]))
        buttons = row(STRETCH, button(_("Close"), self.accept, look="primary"))
        self.setLayout(column(self.table, self.message, buttons, margin=14, grow=self.table))
        self.resize(1180, 560)
        self.table.load(lambda monitor: reading.report())
        self.table.chosen.connect(lambda file: self.message.setPlainText(str(self.table.cell("message", file))))
        self.finished.connect(lambda: self.table.clear())


def summary(reading: Reading) -> str:
    files, failures = len(reading.sources), len(reading.failures)
    documents = sum(len(source.documents.texts) for source in reading.sources)
    said = _("Read {documents} from {files}.").format(
        documents=ngettext("{count:,} document", "{count:,} documents", documents).format(count=documents),
        files=ngettext("{count:,} file", "{count:,} files", files).format(count=files),
    )
    failed = ngettext("{count:,} file could not be read.", "{count:,} files could not be read.", failures)
    return f"{said} {failed.format(count=failures)}" if failures else said
