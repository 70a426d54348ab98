"""What the window wants to find as it left it: the filter, the panel, the chosen layer."""

import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from kugiri.project.bundle import DAMAGE, to_json
from kugiri.project.folder import own, write_expendable

_FILE = "view.json"


class Memory:
    """JSON values by key. They have a file of their own, so that they never wait for the database."""

    def __init__(self, project: Path | None = None) -> None:
        self._project = project
        self._lock = threading.Lock()
        self._values = self._saved()

    def recall(self, key: str, default: Any = None) -> Any:
        return json.loads(to_json(self._values[key])) if key in self._values else default

    def remember(self, values: dict[str, Any]) -> None:
        values = json.loads(to_json(values))  # as they will be on reopening
        with self._lock:
            self._values = self._values | values
            if self._project:
                write_expendable(self._project, [_FILE], [to_json(self._saved() | values)])

    def copy_to(self, project: Path) -> None:
        Memory(project).remember(self._values)

    def _saved(self) -> dict[str, Any]:
        with suppress(OSError, *DAMAGE):
            if self._project and (path := own(self._project, _FILE)).is_file():
                return {**json.loads(path.read_bytes())}
        return {}
