"""The map, with its tools above it and its search beside it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox

from kugiri.arrays import Array
from kugiri.embeddings.settings import MODEL_NAMES
from kugiri.formats.atomic import atomic_write
from kugiri.formats.export import checked_extension, write_table
from kugiri.messages import N_, _, ngettext
from kugiri.monitor import Monitor
from kugiri.workspace.growing import judge_words
from kugiri.workspace.vector_origins import staleness
from kugiri.workspace.word_groups import WORD_GROUPS
from kugiri_app import exporting
from kugiri_app.dialogs import messages
from kugiri_app.jobs import Job, Latest
from kugiri_app.lookup import Lookup
from kugiri_app.panels.map.colours import Colours
from kugiri_app.panels.map.finder import Finder
from kugiri_app.panels.map.loading import Loaded, documents_lookup, load, summary
from kugiri_app.panels.map.making import Making
from kugiri_app.panels.map.sheet import MapSheet
from kugiri_app.panels.panel import LayerView
from kugiri_app.panels.word_list import word_lookup
from kugiri_app.state import State
from kugiri_app.widgets.banner import Banner
from kugiri_app.widgets.figures import PICTURE_KINDS
from kugiri_app.widgets.plain import STRETCH, ElidedLabel, button, column, holding, row, split, tool_tip

if TYPE_CHECKING:
    from kugiri.embeddings.map_colours import Colouring
    from kugiri.embeddings.map_figure import MapFigure

_INVITATIONS = {
    "words": N_("“Make the map” puts words that are used alike near one another."),
    "documents": N_("“Make the map” puts documents with similar words near one another."),
    "pairs": N_("Choose a table with a child and its parent in each row, to see it as a tree."),
}


class MapTab(LayerView):
    title = N_("Map")

    listed = Signal(str)
    """The name of a list that the lasso has made."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._loading, self._colouring = Latest(state.jobs, _("Making the map")), Latest(state.jobs, _("Colouring"))
        self._choosing = Latest(state.jobs, _("Finding neighbours"))
        self._checking = Latest(state.jobs, _("Making the map"))
        self._basis: dict[str, object] = {}
        self._reading = False
        """Whether the concordance has been asked for, and now follows every choice."""
        self.making, self.colours, self.sheet, self.finder = (
            Making(self, state),
            Colours(state),
            MapSheet(),
            Finder(state),
        )
        self.ageing, self.notice, self.status = Banner(), Banner(), ElidedLabel(faint=True)
        self.shape_menu = self.making.laying_out.editors["shape"]
        help = _("Draw a loop around words to make a list of them. So does dragging with Shift.")
        self.lasso_button = button(_("Lasso"), help=help)
        self.lasso_button.setCheckable(True)
        self.home_button = button(_("Whole map"), lambda: self.sheet.centre(None), help=_("Go back to the first view."))
        self.report_button = button(_("To report"), self.report, look="link", help=_("Add this view to the report."))
        self.save_button = button(_("Save…"), self.save, look="link", help=_("As PNG or SVG, or its places as CSV."))
        self._tools = self.colours, self.lasso_button, self.home_button, self.report_button, self.save_button
        self._lay_out()
        self._connect()

    def reset(self) -> None:
        self._clear("")

    def refresh(self) -> None:
        if self.sheet.figure:
            self._check_age()
            self._recolour()
        elif not self._loading.busy:
            self._load()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._ask_for_room()

    def hideEvent(self, event: QHideEvent) -> None:
        self.room_wanted.emit(False)

    def report(self) -> None:
        self.state.report_requested.emit(self.sheet.figure, self._basis)

    def save(self) -> None:
        figure, kinds = self.sheet.figure, PICTURE_KINDS | {".csv": N_("The places, as CSV")}

        def write(path: Path, monitor: Monitor) -> None:
            from kugiri_app.panels.map.painting import picture

            assert figure
            if (extension := checked_extension(path, list(kinds))) == ".csv":
                write_table(figure.table(), path, monitor)
            else:
                with atomic_write(path) as stream:
                    stream.write(picture(figure, extension))

        exporting.export(self, self.state, "map", kinds, write)

    @property
    def _choice_key(self) -> str:
        """Each kind has its own, since a document's id may be a word too."""
        return f"map choice of {self.making.kind}"

    def _lay_out(self) -> None:
        making = self.making
        assert isinstance(self.shape_menu, QComboBox)
        self.shape_menu.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        bar = row(making.kind_menu, making.make_button, making.advanced_button, STRETCH, self.shape_menu, *self._tools)
        middle = holding(column(self.ageing, self.notice, self.sheet, self.status, grow=self.sheet))
        shares = split((middle, 4), (self.finder, 1))
        body = row(making.advanced, shares, grow=shares)
        self.setLayout(column(bar, body, margin=6, grow=body))

    def _connect(self) -> None:
        self.making.changed.connect(self._load)
        self.making.progressed.connect(self._follow_learning)
        self.colours.changed.connect(self._recolour)
        self.state.defined.connect(lambda kind: self._check_age() if kind == WORD_GROUPS.name else None)
        self.lasso_button.toggled.connect(lambda on: setattr(self.sheet, "lassoing", on))
        self.sheet.chosen.connect(self._choose)
        self.sheet.activated.connect(self._show_lines)
        self.sheet.dismissed.connect(self._dismiss)
        self.sheet.lassoed.connect(self._make_list)
        self.finder.found.connect(self._go_to)
        self.finder.lines_button.clicked.connect(lambda: self._show_lines(self.sheet.current))

    def _follow_learning(self) -> None:
        """The old map stays while a new one is made, and is marked again if that stops."""
        if self.sheet.figure:
            self._check_age()
        else:
            self.refresh()

    def _clear(self, placeholder: str) -> None:
        for jobs in self._loading, self._colouring, self._choosing, self._checking:
            jobs.abandon()
        self.sheet.clear(placeholder)
        self.finder.show_map(None)
        self.making.offer(None)
        self.ageing.hide()
        self.notice.hide()
        self.status.clear()
        for tool in self._tools:
            tool.setEnabled(False)

    def _load(self) -> None:
        workspace, kind = self.state.workspace, self.making.kind
        if workspace and MODEL_NAMES[kind] in workspace.models.names("vectors"):
            self._clear(_("Laying out the map…"))
            self._fetch(at_once=True)
        else:
            self._clear(_("Learning vectors…") if self.making.busy else self.making.failure or _(_INVITATIONS[kind]))

    def _fetch(self, *, at_once: bool) -> None:
        settings, layer = self.making.laying_out.settings(), self.state.layer
        work = self.state.with_index(partial(load, self.making.kind, settings, layer, at_once=at_once), "map")
        self._loading.start(work, self._show, self._show_stop)

    def _show(self, loaded: Loaded) -> None:
        map, self._basis = loaded.figure.map, loaded.basis
        self._choosing.abandon()
        self.sheet.show_figure(loaded.figure)
        self.finder.show_map(map)
        self.making.offer(map.vectors)
        self.colours.offer(map.vectors.kind)
        self.status.setText(summary(loaded.figure))
        self.status.setToolTip(tool_tip(self.status.text()))
        for tool in self._tools:
            tool.setEnabled(True)
        self.refresh()
        if loaded.curves:
            self.state.curves_requested.emit(_("Vectors"), loaded.curves)
        if not self.making.test:  # Whoever gave a test is watching its curve.
            self._ask_for_room()
        if (
            isinstance(word := self.state.recall(self._choice_key), str)
            and (item := map.vectors.find(word)) is not None
        ):
            self._choose(item)
        if map.shape != self.making.laying_out.settings().shape:
            template = _("This is PCA, while the map is laid out. {summary}")
            self.status.setText(template.format(summary=self.status.text()))
            self._fetch(at_once=False)

    def _show_stop(self, job: Job) -> None:
        if self.sheet.figure:
            self.status.setText(f"{job.outcome} {summary(self.sheet.figure)}")
        else:
            self._clear(job.outcome)

    def _ask_for_room(self) -> None:
        if self.sheet.figure and self.isVisible():
            self._reading = False
            self.room_wanted.emit(True)

    def _recolour(self) -> None:
        if not ((figure := self.sheet.figure) and self.state.workspace):
            return

        def paint(colouring: "Colouring") -> None:
            self._amend(colouring=colouring)

        self.notice.hide()
        self._colouring.start(self.colours.work(figure.map), paint, self._show_colour_stop)

    def _show_colour_stop(self, job: Job) -> None:
        """The last colours may belong to another layer or filter, so they go."""
        from kugiri.embeddings.map_colours import Colouring

        assert self.sheet.figure
        self._amend(colouring=Colouring.by_cluster(self.sheet.figure.map))
        self.notice.say(job.outcome)

    def _check_age(self) -> None:
        workspace, layer, figure = self.state.workspace, self.state.layer, self.sheet.figure

        def tell(reason: str) -> None:
            if reason and not self.making.busy:
                self.ageing.say(reason, _("Make it anew"), self.making.make)
            else:
                self.ageing.hide()

        if workspace and figure:
            self._checking.start(partial(staleness, workspace, figure.map.vectors.kind, layer), tell)

    def _amend(self, **changes: object) -> None:
        if self.sheet.figure:
            self.sheet.show_figure(replace(self.sheet.figure, **changes))  # type: ignore[arg-type]

    def _choose(self, item: int) -> None:
        figure = self.sheet.figure
        assert figure

        def join(joined: "MapFigure") -> None:
            self._amend(chosen=joined.chosen)

        self._amend(chosen=[item])
        self._choosing.start(lambda monitor: figure.choosing(item), join)
        self.finder.show_item(item)
        self.state.remember(self._choice_key, figure.map.vectors.words[item])
        if self._reading:
            self._show_lines(item)

    def _go_to(self, item: int) -> None:
        self._choose(item)
        self.sheet.centre(item, closely=True)

    def _dismiss(self) -> None:
        self._choosing.abandon()
        self._amend(chosen=())
        self.finder.show_item(None)
        self.lasso_button.setChecked(False)
        self.state.remember(self._choice_key, None)

    def _show_lines(self, item: int | None) -> None:
        if item is None or not self.sheet.figure:
            return
        vectors, layer, self._reading = self.sheet.figure.map.vectors, self.state.layer, True
        if vectors.kind == "documents":
            lookup = documents_lookup(vectors, np.array([item]))
        elif vectors.kind == "words" and layer is not None:
            lookup = word_lookup([vectors.words[item]], self.state.layer_name, layer)
        else:
            lookup = Lookup.of_string(vectors.words[item])
        self.state.lines_requested.emit(lookup)

    def _make_list(self, items: Array) -> None:
        """Documents make no list, so their lines are shown."""
        assert self.sheet.figure
        map, count = self.sheet.figure.map, len(items)
        self.lasso_button.setChecked(False)
        if count and map.vectors.kind == "documents":
            self.state.lines_requested.emit(documents_lookup(map.vectors, items))
        elif count:
            words = [map.vectors.words[item] for item in items[np.argsort(map.ranks[items])].tolist()]
            question = ngettext("The list to add {count:,} word to", "The list to add {count:,} words to", count)
            if name := " ".join((messages.ask_text(self, question.format(count=count), f"{words[0]}…") or "").split()):
                self.state.define(_("Saving a list"), WORD_GROUPS, partial(judge_words, name=name, accept=words))
                self.colours.choose("groups")
                self.listed.emit(name)
