"""Changes to variables from the window, which can be undone."""

from collections.abc import Callable
from typing import Any

from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.workspace.variables import VARIABLES
from kugiri.workspace.workspace import Workspace
from kugiri_app.state import State


class Edits:
    """The changes run one after another on workers. Read the attributes when the state says `defined`."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._undoing: list[tuple[str, dict[str, Any]]] = []
        """For each change, the variable that it was asked of and the definitions that undo it."""
        self.name = ""
        """The variable on show. A change moves it to the one that it made."""
        self.refusal = ""
        """Why the last change was not made."""

    @property
    def can_undo(self) -> bool:
        return bool(self._undoing)

    def forget(self) -> None:
        self._undoing, self.refusal = [], ""

    def change(self, change: Callable[..., object], **arguments: Any) -> None:
        """Call `change` with the workspace, the variable's name and these arguments."""
        name, undoing = self.name, self._undoing

        def work(workspace: Workspace) -> None:
            before = workspace.definitions.of(VARIABLES)
            try:
                change(workspace, name, **arguments)
            except InputError as error:
                self.refusal = str(error)
            after = workspace.definitions.of(VARIABLES)
            for changed in [each for each in {*before, *after} if before.get(each) != after.get(each)]:
                undoing.append((name, {changed: before.get(changed)}))
                self.name = changed if self.name == name else self.name

        self._start(work)

    def undo(self) -> None:
        undoing = self._undoing

        def work(workspace: Workspace) -> None:
            if undoing:
                workspace.definitions.put(VARIABLES, undoing[-1][1])
                self.name = undoing.pop()[0]

        self._start(work)

    def _start(self, work: Callable[[Workspace], None]) -> None:
        self.refusal = ""
        self._state.define(_("Changing a variable"), VARIABLES, work)
