"""A drop-down list of the variables, which remembers its choice with the project."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox

from kugiri.messages import _
from kugiri.workspace.variables import VARIABLES, usual_variable, variable_names
from kugiri_app.state import State
from kugiri_app.widgets.plain import clipped


class VariableMenu(QComboBox):
    changed = Signal()
    """The user chose another variable, or variables were recoded. Opening a corpus does not emit it."""

    def __init__(self, state: State, remembered_key: str, none_title: str = "", *, none_first: bool = False) -> None:
        """With a `none_title`, an item of that title stands for no variable; `none_first` makes it the default."""
        super().__init__()
        self._state, self._key, self._none_title, self._none_first = state, remembered_key, none_title, none_first
        self._listed: object = ()
        self.setAccessibleName(_("Variable"))
        self.setPlaceholderText(_("No variable"))
        self.setMinimumContentsLength(8)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.currentIndexChanged.connect(self._tell)
        state.opened.connect(self._list)
        state.defined.connect(self._follow)
        self._list()

    @property
    def name(self) -> str:
        """The chosen variable, or nothing."""
        self._list()  # A panel may hear of another corpus before this menu does.
        return self.currentData() or ""

    def choose(self, name: str) -> None:
        self.setCurrentIndex(self.findData(name))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def _list(self) -> None:
        workspace = self._state.workspace
        listing = workspace and (workspace.definitions, workspace.definitions.version(VARIABLES))
        if listing == self._listed:
            return
        self._listed = listing
        names = [""] * bool(self._none_title) + (variable_names(workspace) if workspace else [])
        usual = usual_variable(workspace) if workspace and not self._none_first else ""
        with QSignalBlocker(self):
            self.clear()
            for name in names:
                self.addItem(clipped(name, 60) or self._none_title, name)
            self.choose(str(chosen) if (chosen := self._state.recall(self._key)) in names else usual)

    def _follow(self, kind: str) -> None:
        if kind == VARIABLES.name:
            self._list()
            self.changed.emit()

    def _tell(self) -> None:
        self._state.remember(self._key, self.currentData() or "")
        self.changed.emit()
