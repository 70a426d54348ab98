"""The settings of a variable as a whole: its bins, what it lies within, and how its values are told apart."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from kugiri.corpus.bins import MOST_BINS, PERIODS
from kugiri.corpus.recoding import Recoding
from kugiri.messages import N_, _, pgettext
from kugiri_app.widgets.plain import clipped, label, menu_box, tool_tip

_BINS = {
    "": N_("None"),
    "equal": N_("Equal widths"),
    "quantiles": N_("Equal shares"),
    "edges": N_("At given edges"),
    "year": N_("Years"),
    "quarter": N_("Quarters"),
    "month": N_("Months"),
    "week": N_("Weeks"),
    "day": N_("Days"),
}
_DATE_ORDERS = {"": N_("As the dates show"), "dmy": N_("Day first"), "mdy": N_("Month first"), "ymd": N_("Year first")}
_SORTS = {"value": N_("By value"), "appearance": N_("As they first appear"), "size": N_("Largest first")}


class VariableForm(QWidget):
    edited = Signal(object)
    """Keyword arguments for `recode`."""

    def __init__(self) -> None:
        super().__init__()
        self._name = ""
        self.sort, self.bins = _menu(_("Order"), _SORTS), _menu(_("Bins"), _BINS)
        self.date_order, self.within = _menu(_("Dates"), _DATE_ORDERS), menu_box(pgettext("nested", "Within"))
        self.count, self.edges = QSpinBox(minimum=2, maximum=MOST_BINS, value=4), QLineEdit()
        self.count.setKeyboardTracking(False)
        self.exact = QCheckBox(_("Tell case and width apart"))
        self.sort.setPlaceholderText(_("Your own"))
        self.edges.setPlaceholderText(_("20, 40, 60"))
        self.edges.setToolTip(tool_tip(_("Each edge begins a bin. Press Enter to apply them.")))
        help = _(
            "Tell a value under one group of another variable from the same value under the next: chapters in parts."
        )
        self.within.setToolTip(tool_tip(help))
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        fields = {
            _("Order"): self.sort,
            _("Bins"): self.bins,
            _("How many"): self.count,
            pgettext("bins", "Edges"): self.edges,
        }
        for title, field in (fields | {_("Dates"): self.date_order, pgettext("nested", "Within"): self.within}).items():
            field.setAccessibleName(title)
            self._form.addRow(label(title), field)
        self._form.addRow(self.exact)
        self.sort.activated.connect(lambda: self.edited.emit({"sort": self.sort.currentData()}))
        self.within.activated.connect(lambda: self.edited.emit({"within": self.within.currentData()}))
        self.exact.clicked.connect(lambda: self.edited.emit({"exact": self.exact.isChecked()}))
        for signal in self.bins.activated, self.count.valueChanged, self.date_order.activated:
            signal.connect(self._bin)
        self.edges.returnPressed.connect(self._bin_at_edges)
        self._show_fields()

    def show_recoding(self, name: str, recoding: Recoding, names: list[str]) -> None:
        """Show a variable. A way of finding its edges stays chosen, since only the edges are saved."""
        found_edges = self._name == name and self.bins.currentData() in ("equal", "quantiles")
        self._name = name
        with QSignalBlocker(self):
            self.sort.setCurrentIndex(-1 if recoding.order else self.sort.findData(recoding.sort))
            if not (recoding.edges and found_edges):
                self.bins.setCurrentIndex(self.bins.findData("edges" if recoding.edges else recoding.bins))
            self.edges.setText(", ".join(f"{edge:.15g}" for edge in recoding.edges))
            self.date_order.setCurrentIndex(self.date_order.findData(recoding.date_order))
            self.within.clear()
            self.within.addItem(_("Nothing"), "")
            for other in names:
                if other != name:
                    self.within.addItem(clipped(other, 60), other)
            self.within.setCurrentIndex(max(self.within.findData(recoding.within), 0))
            self.exact.setChecked(recoding.exact)
        self._show_fields()

    def _show_fields(self) -> None:
        bins = self.bins.currentData()
        self._form.setRowVisible(self.count, bins in ("equal", "quantiles"))
        self._form.setRowVisible(self.edges, bins in ("equal", "quantiles", "edges"))
        self._form.setRowVisible(self.date_order, bins in PERIODS)

    def _bin(self) -> None:
        self._show_fields()
        if (bins := self.bins.currentData()) == "edges":
            self.edges.setFocus()
        elif bins in ("equal", "quantiles"):
            self.edited.emit({"bins": f"{bins}:{self.count.value()}"})
        else:
            self.edited.emit({"bins": bins, "date_order": self.date_order.currentData()})

    def _bin_at_edges(self) -> None:
        self.bins.setCurrentIndex(self.bins.findData("edges"))
        self.edited.emit({"bins": self.edges.text().strip()})


def _menu(name: str, titles: dict[str, str]) -> QComboBox:
    menu = menu_box(name)
    for value, title in titles.items():
        menu.addItem(_(title), value)
    return menu
