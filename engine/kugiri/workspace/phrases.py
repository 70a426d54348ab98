"""Searching a workspace, and listing its repeated phrases."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kugiri.corpus.hits import Hits
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.substrings.phrases import Phrases, find_phrases
from kugiri.substrings.settings import PhraseFilter, SubstringSettings
from kugiri.table import Table, number_column, text_column
from kugiri.workspace.workspace import Workspace


def search(workspace: Workspace, text: str, monitor: Monitor | None = None) -> Hits:
    """Return the occurrences of any string in the selected documents, overlapping ones included."""
    return Hits.of_string(workspace.index(monitor), text, workspace.selected)


def count(workspace: Workspace, texts: str | Sequence[str], monitor: Monitor | None = None) -> Table:
    """Return `phrase count documents` for each string."""
    texts = [texts] if isinstance(texts, str) else texts
    found = [search(workspace, text, monitor) for text in texts]
    columns = [
        text_column("phrase", _("Phrase"), texts),
        number_column("count", _("Count"), np.array([len(hits) for hits in found])),
        number_column("documents", _("Documents"), np.array([hits.document_count() for hits in found])),
    ]
    return Table.of(columns, len(texts))


def all_phrases(
    workspace: Workspace, settings: SubstringSettings | None = None, monitor: Monitor | None = None
) -> Phrases:
    """Return every maximal substring of the selected documents."""
    chosen, watcher = settings or SubstringSettings(), monitor or Monitor()

    def find() -> Phrases:
        index = workspace.index(watcher.part(0, 0.6))
        return find_phrases(index, workspace.selected, chosen, watcher.part(0.6, 1, _("Finding phrases")))

    return workspace.computed("phrases", chosen, find, watcher)


def phrases(
    workspace: Workspace,
    *,
    sort: str = "score",
    top: int | None = None,
    repeats: int = SubstringSettings.repeats,
    monitor: Monitor | None = None,
    **where: Any,
) -> Table:
    """Return the table of repeated phrases, best first. `where` takes the fields of `PhraseFilter`."""
    table = all_phrases(workspace, SubstringSettings(repeats=repeats), monitor).table(PhraseFilter(**where))
    return table.ranked_by(sort, limit=top)
