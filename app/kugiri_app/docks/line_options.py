"""The concordance's further options: case, sort keys, columns and a sample."""

from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QSpinBox, QWidget

from kugiri.messages import _
from kugiri.project.shapes import fits
from kugiri.workspace.variables import VARIABLES, variable_names
from kugiri_app.state import State
from kugiri_app.widgets.plain import STRETCH, button, caption, clipped, label, menu_box, row, tool_tip

_POSITIONS = [f"{side}{distance}" for side in "LR" for distance in range(1, 6)]
_KEY = "concordance options"
_SHAPE = {"keys": [str], "commonest_first": bool, "columns": [str], "sample": int, "seed": int}


@dataclass(frozen=True)
class Arrangement:
    keys: list[str]
    commonest_first: bool
    columns: list[str]
    sample: int
    """0 shows every line."""
    seed: int


class LineOptions(QWidget):
    changed = Signal()
    keys_chosen = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.match_case, self.commonest_first = QCheckBox(_("Match case")), QCheckBox(_("Commonest first"))
        self.match_case.setToolTip(tool_tip(_("Tell capital and small letters apart, here and in every count.")))
        self.commonest_first.setToolTip(tool_tip(_("At each position, put what stands there most often at the top.")))
        self.keys = [menu_box(title) for title in (_("Sort first by"), _("Sort second by"), _("Sort third by"))]
        self.columns = QMenu(self)
        self.columns_button = button(_("Columns"), help=_("Show variables of each line's document."))
        self.columns_button.setMenu(self.columns)
        self.sample, self.seed = _number_box(_("Sample"), 10), _number_box(_("Seed"), 1)
        self.sample.setSpecialValueText(_("All"))
        self.sample.setToolTip(tool_tip(_("Show this many lines, drawn at random. The same seed draws the same ones.")))
        layout = row(self.match_case, _title(_("Sort by")), *self.keys, self.commonest_first, self.columns_button)
        for part in _title(_("Sample")), self.sample, label(_("Seed")), self.seed:
            layout.addWidget(part)
        self.setLayout(row(layout, STRETCH))

        help = _("L1 is the first word to the left and R2 the second to the right. Without words, they are characters.")
        for menu in self.keys:
            menu.setToolTip(tool_tip(help))
            menu.activated.connect(self.keys_chosen)
            menu.activated.connect(self._tell)
        self.match_case.toggled.connect(state.set_match_case)
        for signal in (
            self.commonest_first.toggled,
            self.columns.triggered,
            self.sample.valueChanged,
            self.seed.valueChanged,
        ):
            signal.connect(self._tell)
        state.opened.connect(self._restore)
        state.defined.connect(lambda kind: self._restore() if kind == VARIABLES.name else None)

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement(
            [menu.currentData() for menu in self.keys if menu.currentData()],
            self.commonest_first.isChecked(),
            [action.data() for action in self.columns.actions() if action.isChecked()],
            self.sample.value(),
            self.seed.value(),
        )

    def set_keys(self, keys: list[str]) -> None:
        self._show_keys(keys)
        self._tell()

    def _show_keys(self, keys: list[str]) -> None:
        for menu, key in zip(self.keys, [*keys, "", "", ""], strict=False):
            menu.setCurrentIndex(max(menu.findData(key), 0))

    def _restore(self) -> None:
        workspace, saved = self._state.workspace, self._state.recall(_KEY)
        assert workspace
        names, kept = variable_names(workspace), Arrangement([], False, [], 0, 0)
        if isinstance(saved, dict) and fits(saved, _SHAPE):
            kept = Arrangement(**{name: saved[name] for name in _SHAPE})
        with QSignalBlocker(self), QSignalBlocker(self.match_case):
            self.match_case.setChecked(not workspace.fold_case)
            for menu in self.keys:
                menu.clear()
                menu.addItem("–", "")
                menu.addItem(_("Match"), "match")
                for key in [*_POSITIONS, *names]:
                    menu.addItem(clipped(key, 40), key)
            self._show_keys(kept.keys)
            self.columns.clear()
            for name in names:
                action = self.columns.addAction(caption(clipped(name, 60)))
                action.setData(name)
                action.setCheckable(True)
                action.setChecked(name in kept.columns)
            self.columns_button.setVisible(bool(names))
            self.commonest_first.setChecked(kept.commonest_first)
            self.sample.setValue(kept.sample)
            self.seed.setValue(kept.seed)
        self.seed.setEnabled(bool(kept.sample))

    def _tell(self) -> None:
        if not self.signalsBlocked():
            self.seed.setEnabled(bool(self.sample.value()))
            self._state.remember(_KEY, vars(self.arrangement))
            self.changed.emit()


def _number_box(name: str, step: int) -> QSpinBox:
    box = QSpinBox(maximum=999_999, singleStep=step)
    box.setAccessibleName(name)
    return box


def _title(text: str) -> QWidget:
    title = label(text)
    title.setIndent(14)
    return title
