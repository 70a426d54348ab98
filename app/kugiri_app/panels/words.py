"""Learning the words of the corpus, and reading the text cut into them."""

import dataclasses
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QMenu, QTabWidget

import kugiri
from kugiri.messages import N_, _
from kugiri.monitor import Monitor
from kugiri.project.run import Run
from kugiri.workspace.workspace import Workspace
from kugiri_app import exporting
from kugiri_app.dialogs import files
from kugiri_app.jobs import Job, Latest
from kugiri_app.lookup import Lookup
from kugiri_app.panels.panel import Panel
from kugiri_app.panels.word_list import VocabularyTab
from kugiri_app.panels.word_scores import WordScoresTab
from kugiri_app.panels.word_settings import WordControls
from kugiri_app.state import Query, State
from kugiri_app.widgets.cut_text import CutText
from kugiri_app.widgets.passages import Passages
from kugiri_app.widgets.plain import STRETCH, button, clipped, column, holding, label, menu_box, row, split

_MODEL_KINDS = {".model": N_("Kugiri model")}
_LAYER_KINDS = {".txt": N_("Segmented text"), ".conllu": N_("CoNLL-U")} | exporting.TABLE_KINDS


class WordsPanel(Panel):
    title = N_("Words")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._paging = Latest(state.jobs, _("Cutting the text"))
        self._learning: Job | None = None
        self._shown: tuple[object, ...] = ()
        """The workspace and the name of the layer on show."""
        self.learn_button = button(_("Learn words"), self._learn, look="primary")
        self.settings, self.text = WordControls(state, self), CutText()
        self.layers = menu_box(_("Layer"), fits=True)
        self.layers.setPlaceholderText(_("None yet"))
        self.export_button = button(_("Export words…"), self._export, help=_("As segmented text, CoNLL-U or a table."))
        self.model_button, models = button(_("Model")), QMenu(self)
        self.save_model_action = models.addAction(_("Save this layer's model…"), self._save_model)
        self.apply_model_action = models.addAction(_("Cut with a saved model…"), self._apply_model)
        self.model_button.setMenu(models)
        self.vocabulary, self.scores, self.tabs = VocabularyTab(state), WordScoresTab(state, self.text), QTabWidget()
        self._lay_out()
        self.layers.activated.connect(lambda: state.choose_layer(self.layers.currentData()))
        self.text.word_clicked.connect(self._show_lines)
        state.layers_changed.connect(self.invalidate)
        state.jobs.ended.connect(self._show_learning)

    def _lay_out(self) -> None:
        for tab, title in (
            (self.vocabulary, _("Vocabulary")),
            (self.scores, _("Scores")),
            (self.settings.scripts, _("Scripts")),
            (self.settings.advanced, _("Advanced")),
        ):
            self.tabs.addTab(holding(column(tab, margin=6)), title)
        choosing = label(_("Layer")), self.layers, self.model_button, self.export_button
        body = split((self.text, 3), (self.tabs, 2))
        top = row(self.learn_button, self.settings.granularity, STRETCH, *choosing)
        self.setLayout(column(top, body, margin=8, grow=body))

    def reset(self) -> None:
        self._shown, self._learning = (), None
        self._paging.abandon()
        self.text.show_passages(None)
        self._show_learning()

    def refresh(self) -> None:
        workspace, name = self.state.workspace, self.state.layer_name
        assert workspace
        self._list_layers(workspace)
        self.settings.scripts.refresh()
        self.scores.refresh()
        if self._shown == (workspace, name):
            return
        if self._shown[1:] != (name,) and (run := workspace.runs.get(name)):
            self.state.curves_requested.emit(name, run.curves)
            if not self._learning:
                self.settings.restore(run.settings)
        self._shown = workspace, name
        self._show_text(workspace)
        self.vocabulary.refresh()

    def _list_layers(self, workspace: Workspace) -> None:
        with QSignalBlocker(self.layers):
            self.layers.clear()
            for name in list(workspace.layers):
                self.layers.addItem(_described(name, workspace.runs.get(name)), name)
            self.layers.setCurrentIndex(self.layers.findData(self.state.layer_name))
        for widget in self.layers, self.export_button:
            widget.setEnabled(bool(workspace.layers))
        self.save_model_action.setEnabled(self.state.layer_name in workspace.runs)

    def _show_text(self, workspace: Workspace) -> None:
        layer, none = self.state.layer, _("This layer has no word in the documents that pass the filter.")
        if layer is not None:
            self._paging.start(
                lambda monitor: Passages.of_words(workspace.corpus, layer, workspace.selected),
                lambda passages: self.text.show_words(passages, layer, none),
            )

    def _learn(self) -> None:
        settings, reference = dataclasses.asdict(self.settings.chosen()), self.scores.reference
        self._run(
            _("Learning words"),
            lambda workspace, monitor: kugiri.segment(workspace, reference=reference, monitor=monitor, **settings),
        )

    def _apply_model(self) -> None:
        if path := files.choose_file(self, _("Cut with a saved model"), _MODEL_KINDS):
            self._run(
                _("Cutting with {file}").format(file=path.name),
                lambda workspace, monitor: kugiri.segment(workspace, model=kugiri.load_model(path), monitor=monitor),
            )

    def _run(self, title: str, segment: Query[Run]) -> None:
        work = self.state.with_kernels("words", segment)
        self._learning = self.state.analyse(title, work, lambda run: self.state.choose_layer(run.name))
        self._show_learning()

    def _show_learning(self) -> None:
        if self._learning not in self.state.analyses:
            self._learning = None
        self.learn_button.setText(_("Learning…") if self._learning else _("Learn words"))
        self.learn_button.setEnabled(not self._learning)
        if self.state.layer is None:
            prompt = _("Press “Learn words”. They are learned from this text alone, with no dictionary.")
            self.text.show_passages(None, _("The words will appear here.") if self._learning else prompt)
        self.apply_model_action.setEnabled(not self._learning)

    def _save_model(self) -> None:
        assert self.state.workspace
        run = self.state.workspace.runs[self.state.layer_name]
        exporting.export(
            self, self.state, run.name, _MODEL_KINDS, lambda path, monitor: kugiri.save_model(run.model, path)
        )

    def _export(self) -> None:
        workspace, layer = self.state.workspace, self.state.layer

        def write(path: Path, monitor: Monitor) -> None:
            self.state.kernels.wait_for("words", monitor)
            kugiri.export_words(workspace, layer, path, monitor)

        exporting.export(self, self.state, self.state.layer_name, _LAYER_KINDS, write)

    def _show_lines(self, word: str) -> None:
        if (layer := self.state.layer) is not None:
            self.state.lines_requested.emit(Lookup.of_word(word, layer, self.state.layer_name))


def _described(name: str, run: Run | None) -> str:
    granularity = run.settings.get("granularity") if run else None
    if isinstance(granularity, float) and granularity:
        template = _("{name} (finer by {steps:g})") if granularity > 0 else _("{name} (coarser by {steps:g})")
        return template.format(name=clipped(name, 30), steps=abs(granularity))
    return clipped(name, 40)
