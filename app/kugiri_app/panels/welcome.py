"""What the window shows while it has no documents."""

from functools import partial

from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from kugiri.messages import _
from kugiri_app.opening import Opening
from kugiri_app.state import State
from kugiri_app.widgets.plain import STRETCH, button, clear, clipped, column, holding, label, row
from kugiri_resources import ICONS


class Welcome(QWidget):
    def __init__(self, state: State, opening: Opening) -> None:
        super().__init__()
        self._state, self._opening = state, opening
        self._logo, self.message, self._recent = QLabel(), label(wrap=True, scale=1.1), column()
        self._logo.setPixmap(QIcon(str(ICONS / "kugiri.svg")).pixmap(56))
        self.open_button = button(_("Open files…"), opening.choose_files, look="primary")
        self.sample_button = button(
            _("Try the sample"), opening.open_sample, help=_("A model-written Japanese survey of an imaginary town.")
        )
        folder = button(_("Open a folder…"), opening.choose_folder)
        project = button(_("Open a project…"), opening.choose_project)
        formats = _("Or drop files here: text, CSV, Excel, Word, PDF, HTML, JSON, CoNLL-U, zip and more.")
        page = column(
            row(self._logo, label(" Kugiri", bold=True, scale=2.6), STRETCH),
            self.message,
            row(self.open_button, folder, project, self.sample_button, STRETCH),
            label(formats, faint=True, wrap=True),
            self._recent,
        )
        page.setSpacing(18)
        self._recent.setSpacing(0)
        page.addStrut(600)
        content = holding(page)
        self.setLayout(column(STRETCH, row(STRETCH, content, STRETCH), STRETCH, STRETCH))
        state.opened.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self._state.workspace and (project := self._state.workspace.project):
            empty = _("The project {name} has no documents yet. Open files to add them to it.")
            self.message.setText(empty.format(name=project.path.name))
        else:
            self.message.setText(_("Browse every repeated phrase of a text, and learn its words with no dictionary."))
        clear(self._recent)
        if recent := self._opening.preferences.recent():
            self._recent.addWidget(label(_("Recent"), bold=True))
        for sources in recent:
            reopen = partial(self._opening.open, sources)
            self._recent.addWidget(button(clipped(sources.name, 60), reopen, look="link", help=str(sources.paths[0])))
