"""The lines behind any number, and the search for any string, word or pattern."""

from functools import partial
from typing import cast

from PySide6.QtWidgets import QBoxLayout, QPushButton, QSplitter, QWidget

from kugiri.arrays import Mask
from kugiri.corpus.filters import spellings
from kugiri.corpus.layer import Layer
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.negation.settings import KIND as NEGATION
from kugiri.project.shapes import fits
from kugiri.searching.settings import ALL, SORTED_BY
from kugiri.table import Table
from kugiri.workspace.coding_rules import MAPPING
from kugiri.workspace.variables import VARIABLES
from kugiri.workspace.word_groups import WORD_GROUPS, word_groups
from kugiri.workspace.workspace import Workspace
from kugiri_app.docks.found import Found
from kugiri_app.docks.hit_panes import Exclusions, HitPane, Matches
from kugiri_app.docks.hit_spread import Spread
from kugiri_app.docks.line_options import Arrangement, LineOptions
from kugiri_app.docks.polarity_menu import PolarityMenu
from kugiri_app.docks.query_box import QueryBox
from kugiri_app.jobs import Job, Latest
from kugiri_app.lookup import Lookup
from kugiri_app.state import State
from kugiri_app.widgets.document_pane import DocumentPane
from kugiri_app.widgets.plain import ElidedLabel, add_action, button, caption, clipped, column, menu_box, tool_tip
from kugiri_app.widgets.table_grid import LINE_LOOKS
from kugiri_app.widgets.table_view import Order, TableView

_PANE_SHARES = 0.28, 0.3, 0.44
_DOCUMENT_SHARE = 0.33


class Concordance(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._finding = state, Latest(state.jobs, _("Searching"))
        self._lookup: Lookup | None = None
        self._typed = False
        self._found: Found | None = None
        """What is on show, for as long as it answers the lookup under the present filter."""
        self._basis: tuple[str, Layer | None] = ("", None)
        """The layer that the lines were read from, by name and as it was then."""
        self._group: tuple[Mask, str] | None = None
        """The documents of the trend's group that the lines are narrowed to, and its title."""
        self._lay_out()
        self._connect()
        self.look_up(None)

    def _lay_out(self) -> None:
        state = self._state
        self.query, self.options, self.document = QueryBox(state), LineOptions(state), DocumentPane(state)
        self.search, self.polarity = self.query.text, PolarityMenu(state, "concordance polarity")
        self.scope = button("", self._widen, look="chip")
        self.sorting, self.summary = menu_box(_("Order"), fits=True), ElidedLabel()
        orders = {"": _("Text order"), "left": _("By left context"), "right": _("By right context")}
        for name, title in (orders | {SORTED_BY: _("By positions")}).items():
            self.sorting.addItem(title, name)
        self.sorting.setPlaceholderText(_("By a column"))
        self.summary.setContentsMargins(8, 0, 0, 0)
        self.exclusions, self.matches, self.spread = Exclusions(state), Matches(state), Spread(state)
        self._panes: list[HitPane] = [self.exclusions, self.matches, self.spread]
        self.toggles = {
            self.exclusions: _toggle(_("Exclude"), _("Leave out the hits inside longer strings.")),
            self.matches: _toggle(_("Matches"), _("List the different strings that match, and save them as a group.")),
            self.spread: _toggle(_("Where"), _("Show where the hits fall, and their trend over a variable.")),
            self.options: _toggle(_("Options"), _("Letter case, sorting on several positions, columns and a sample.")),
        }
        tools = [self.query, self.scope, self.polarity, self.sorting, self.summary, *self.toggles.values()]
        self.table = TableView(state, "concordance", LINE_LOOKS, tools=tools, compact=True)
        self.table.bar.setStretchFactor(self.summary, 100)
        cast(QBoxLayout, self.table.layout()).insertWidget(1, self.options)
        for part in self.document, *self._panes:
            self.table.place_beside(part)
        for part, toggle in self.toggles.items():
            part.hide()
            toggle.toggled.connect(partial(self._unfold, part))
        self.setLayout(column(self.table, margin=6))

    def _connect(self) -> None:
        state = self._state
        self.query.edited.connect(self._search_as_typed)
        self.search.returnPressed.connect(self._enter_lines)
        self.sorting.activated.connect(self._choose_order)
        self.options.keys_chosen.connect(lambda: self.table.sort(Order(SORTED_BY)))
        self.options.changed.connect(self._arrange)
        self.exclusions.changed.connect(self._arrange)
        self.polarity.activated.connect(self._arrange)
        self.spread.hit_chosen.connect(self._point_at)
        self.spread.group_chosen.connect(lambda documents, title: self._narrow((documents, title)))
        self.table.filled.connect(self._follow_order)
        self.table.chosen.connect(self._preview)
        self.table.activated.connect(self._open_document)
        add_action(self.table.grid, _("Open in Review"), "Ctrl+R", self._review_line)
        state.lines_requested.connect(self.look_up)
        state.layers_changed.connect(self._follow_layer)
        state.lagging_changed.connect(self._show_scope)
        state.defined.connect(self._follow_definitions)
        state.opened.connect(self._restore)
        state.changed.connect(self._find)

    def look_up(self, lookup: Lookup | None, *, typed: bool = False) -> None:
        """Show some lines. A typed search gets its last exclusions and polarity; the lines behind a number, none."""
        layer = self._state.layer
        if lookup and layer is not None and self._lacks_words(lookup) and lookup.anew:
            lookup = lookup.anew(layer)
        self._lookup, self._typed = lookup, typed
        self._basis = (self._state.layer_name, layer) if lookup and lookup.of_layer else ("", None)
        self.query.show_query(lookup.text if lookup else "", lookup.mode if lookup else self.query.mode)
        self.exclusions.begin(self.search.text(), recall=typed)
        self.polarity.begin(recall=typed)
        self._find()

    def _search_as_typed(self) -> None:
        self._state.remember("search", [self.search.text(), self.query.mode])
        self.look_up(self.query.lookup, typed=True)

    def _restore(self) -> None:
        """Put the last search again, unless that would start learning words."""
        saved = self._state.recall("search")
        text, mode = saved if isinstance(saved, list) and fits(saved, (str, str)) else ("", "string")
        self.query.show_query(text, mode)
        self.table.order = Order(SORTED_BY if self.options.arrangement.keys else "")
        lookup = self.query.lookup
        learns = lookup and self._lacks_words(lookup) and self._state.layer is None
        self.look_up(None if learns else lookup, typed=True)

    def _lacks_words(self, lookup: Lookup) -> bool:
        """Whether it reads words, and has been given none."""
        if lookup.of_layer or not lookup.anew or not self._state.workspace:
            return False
        groups = word_groups(self._state.workspace)
        return lookup.mode != "group" or any(not groups[name].spellings for name in spellings(lookup.text, groups)[:1])

    @property
    def _layer_now(self) -> Layer | None:
        return self._state.workspace.layers.get(self._basis[0]) if self._state.workspace else None

    def _follow_layer(self) -> None:
        (name, before), now, lookup = self._basis, self._layer_now, self._lookup
        if self._typed and lookup and lookup.anew and self._state.layer not in (None, before):
            self.look_up(self.query.lookup, typed=True)
        elif lookup and lookup.anew and now is not None and now is not before:
            self._lookup, self._basis = lookup.anew(now), (name, now)
            self._find()
        elif self.polarity.value != ALL:  # Negation may read the layer's tags.
            self._found = None
            self._arrange()
        elif self.options.arrangement.keys:
            self._arrange()
        self.exclusions.invalidate()
        self._show_scope()

    def _follow_definitions(self, kind: str) -> None:
        if kind == WORD_GROUPS.name and self._lookup and self._lookup.mode == "group":
            self.look_up(self.query.lookup if self._typed else self._lookup, typed=self._typed)
        elif kind in (VARIABLES.name, WORD_GROUPS.name, MAPPING.name, NEGATION):  # A code's lines may rest on any.
            self._find()

    def _narrow(self, group: tuple[Mask, str] | None) -> None:
        self._group = group
        self._show_scope()
        self._arrange()

    def _widen(self) -> None:
        if self._group:
            self._narrow(None)
        else:
            self._search_as_typed()

    def _show_scope(self) -> None:
        (name, layer), scope = self._basis, self._lookup.scope if self._lookup else ""
        whole = " · ".join(filter(None, [self._group[1] if self._group else "", scope]))
        shown = clipped(whole, 28)
        if name and (name == self._state.lagging or layer is not self._layer_now):
            shown = _("{name} (out of date)").format(name=shown or clipped(name, 28))
        self.scope.setText(caption(shown) + "  ×")
        self.scope.setToolTip(tool_tip(_("{scope}\nClick to lift this.").format(scope=whole)))
        self.scope.setVisible(bool(shown))

    def _find(self) -> None:
        self._found = None
        self._narrow(None)

    def _arrange(self) -> None:
        """Show the lines as the options ask, searching only if what was found no longer holds."""
        lookup, before, excluded = self._lookup, self._found, tuple(self.exclusions.excluded)
        if not lookup or not self._state.workspace:
            self._finding.abandon()
            self._show_nothing(self.query.advice)
            return
        arrangement, group, layer = self.options.arrangement, self._group, self._state.layer
        polarity, kernels = self.polarity.value, self._state.kernels

        def find(workspace: Workspace, words: Layer | None, monitor: Monitor) -> tuple[Found, Table]:
            every = before.every if before else lookup.find(workspace, monitor)
            if polarity != ALL:
                kernels.wait_for(NEGATION, monitor)
            kept = before and (before.excluded, before.polarity) == (excluded, polarity)
            found = before if before and kept else Found.of(workspace, lookup, every, excluded, polarity, monitor)
            return found, found.lines(workspace, arrangement, group[0] if group else None, words, monitor)

        stage = "search" if arrangement.keys else "phrases"
        if self._lacks_words(lookup):
            work = self._state.with_words(find, stage)
        else:
            work = self._state.with_index(lambda workspace, monitor: find(workspace, layer, monitor), stage)
        if not len(self.table.table):
            self.table.clear(_("Learning words…") if self._lacks_words(lookup) else _("Searching…"))
        self._finding.start(work, lambda result: self._show(*result, arrangement), self._show_stop)

    def _show(self, found: Found, lines: Table, arrangement: Arrangement) -> None:
        self._found, matches_case = found, self.options.match_case.isChecked()
        self._state.show_lines(found.hits, found.title)
        self.summary.setText(found.summary(len(lines), matches_case=matches_case))
        self.summary.setToolTip(tool_tip("\n".join([self.summary.text(), *found.excluded])))
        sample = {_("Sample"): arrangement.sample, _("Seed"): arrangement.seed}
        self.table.basis = found.basis | (sample if arrangement.sample else {})
        self.document.hide()
        self.table.show_table(lines, found.why_none(filtered=bool(self._state.conditions), matches_case=matches_case))
        for pane in self._panes:
            pane.follow(found)

    def _show_stop(self, job: Job) -> None:
        self._show_nothing(job.outcome)

    def _show_nothing(self, placeholder: str) -> None:
        self._found = None
        self._state.show_lines(None)
        self.summary.clear()
        self.document.hide()
        self.table.clear(placeholder)
        for pane in self._panes:
            pane.follow(None)

    def _unfold(self, part: QWidget, shown: bool) -> None:
        """Show or hide the options, or a pane. One pane gives way to another."""
        for pane in self._panes if shown and part is not self.options else ():
            self.toggles[pane].setChecked(pane is part)
        part.setVisible(shown)
        self.toggles[part].setText(self.toggles[part].text()[:-1] + "▸▾"[shown])
        if shown and part is not self.options:
            self._share_room(
                [
                    int(share * self.table.width()) * (pane is part)
                    for pane, share in zip(self._panes, _PANE_SHARES, strict=True)
                ]
            )

    def _share_room(self, panes: list[int]) -> None:
        """The document takes its room from the lines, so that no pane moves from under the mouse."""
        body = cast(QSplitter, self.document.parentWidget())
        room = body.width() - sum(panes) - body.handleWidth() * (any(panes) + self.document.isVisible())
        document = int(_DOCUMENT_SHARE * room) * self.document.isVisible()
        body.setSizes([room - document, document, *panes])

    def _choose_order(self) -> None:
        by_positions = self.sorting.currentData() == SORTED_BY
        self.table.sort(Order(self.sorting.currentData()))
        if by_positions:
            self.toggles[self.options].setChecked(True)
        if by_positions != bool(self.options.arrangement.keys):
            self.options.set_keys(["R1", "R2", "L1"] * by_positions)

    def _follow_order(self) -> None:
        order, backwards = self.table.order.column, self.table.grid.right_to_left
        self.sorting.setItemText(1, _("By what is before") if backwards else _("By left context"))
        self.sorting.setItemText(2, _("By what is after") if backwards else _("By right context"))
        self.sorting.setCurrentIndex(self.sorting.findData(order if order in self.table.table.header else ""))
        self.table.count.setVisible(bool(self.table.filter_box.text()))

    def _enter_lines(self) -> None:
        self.table.grid.setFocus()
        self.table.select(0)

    def _point_at(self, hit: int) -> None:
        self.table.point_at(hit)
        self._preview(hit)

    def _preview(self, hit: int) -> None:
        if self._found:
            if self.document.isHidden():
                panes = [pane.width() * pane.isVisible() for pane in self._panes]
                self.document.show()
                self._share_room(panes)
            self.document.show_document(*self._found.hits.place(hit), self._found.hits)

    def _open_document(self, hit: int) -> None:
        if self._found:
            self._state.document_requested.emit(self._found.hits.place(hit), self._found.hits)

    def _review_line(self) -> None:
        if self._found and (index := self.table.grid.currentIndex()).isValid():
            place = self._found.hits.place(int(self.table.table.rows[index.row()]))
            self._state.review_requested.emit(place.document, place.start)


def _toggle(title: str, help: str) -> QPushButton:
    toggle = button(f"{title} ▸", look="link", help=help)
    toggle.setAccessibleName(title)
    toggle.setCheckable(True)
    return toggle
