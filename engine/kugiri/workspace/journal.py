"""A workspace's decisions and review settings: saved first, and only then shown."""

import json
import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.decisions import Step
from kugiri.monitor import Monitor
from kugiri.project.bundle import require, to_json
from kugiri.project.log import Log, append_log
from kugiri.project.project import Project
from kugiri.review.ledger import Ledger

TAGS, GUIDELINES, SET_ASIDE, CURVE = "tags", "guidelines", "set_aside", "curve"
BASE, LAYER, SAVED_FROM = "base", "layer", "saved_from"
PACKET, FIRST, HANDED_OUT = "packet", "first", "handed_out"
"""The keys of the settings, which docs/projects.md describes."""

_PLACES = [(int, int)]
_SHAPES = {
    TAGS: [(str, str, str)],
    SET_ASIDE: _PLACES,
    FIRST: _PLACES,
    CURVE: (int, float),
    HANDED_OUT: [str],
    PACKET: {"name": str, "annotator": str, "shown": str, "base": str, "documents": int, "homes": _PLACES},
}
"""Any other setting is a string."""


def check_setting(key: str, value: Any) -> Any:
    """Return a stored setting, or raise one of `DAMAGE`."""
    require(_fits(value, _SHAPES.get(key, str)))
    return value


def _fits(value: Any, shape: Any) -> bool:
    match shape:
        case list():
            return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
        case tuple():
            return isinstance(value, list) and len(value) == len(shape) and all(map(_fits, value, shape))
        case dict():
            return isinstance(value, dict) and all(_fits(value.get(key), inner) for key, inner in shape.items())
    return type(value) is shape and (shape is not int or 0 <= value < 2**31)


class Journal:
    def __init__(self, corpus: Corpus, project: Project | None = None, log: Log | None = None) -> None:
        log = log or Log()
        self.ledger = Ledger(corpus, steps=log.steps)
        self._project = project if project and not project.read_only else None
        self._lock = threading.Lock()
        self._values: dict[str, list[Any]] = defaultdict(list)
        for key, value in log.settings:
            self._values[key].append(value)
        self._unsaved: list[Log] = []

    @property
    def is_saved(self) -> bool:
        """Whether decisions go to disk. Those on plain files or a read-only project wait for `save_as`."""
        return self._project is not None

    @property
    def unsaved(self) -> Log:
        parts = list(self._unsaved)
        return Log([step for part in parts for step in part.steps], [pair for part in parts for pair in part.settings])

    def append(self, steps: Sequence[Step], settings: Sequence[tuple[str, Any]] = ()) -> None:
        """Save steps and settings together."""
        log = Log(steps, [(key, json.loads(to_json(value))) for key, value in settings])  # as they will be on reopening
        with self._lock:
            if self._project:
                append_log(self._project.path, self._project.revision, log, Monitor())
            else:
                self._unsaved.append(log)
            self.ledger.add(steps)
            for key, value in log.settings:
                self._values[key].append(value)

    def remember(self, key: str, value: Any) -> None:
        if json.loads(to_json(value)) != self.recall(key, None):
            self.append([], [(key, value)])

    def recall(self, key: str, default: Any) -> Any:
        """Return the last value of a setting, which must not be changed in place."""
        return self._values[key][-1] if self._values.get(key) else default

    def history(self, key: str) -> list[Any]:
        return list(self._values.get(key, ()))
