"""What a project takes on disk, and whether its index is plain or compact."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.project.folder import DATABASE
from kugiri.project.project import Project
from kugiri.table import Table, number_column, text_column
from kugiri.workspace.storage_choice import COMPACT, PLAIN, STORAGE, STORAGES, is_compact
from kugiri.workspace.workspace import Workspace


def storage_of(workspace: Workspace) -> str:
    """Return `plain` or `compact`."""
    return COMPACT if is_compact(workspace.definitions) else PLAIN


def describe_storage(workspace: Workspace) -> str:
    return _("The index is stored compact.") if is_compact(workspace.definitions) else _("The index is stored plain.")


def storage_sizes(workspace: Workspace) -> Table:
    """Return `part megabytes bytes_per_character` for a project's files. An index takes none until it is first used."""
    folder = _project_of(workspace).path
    indexes = set(folder.glob("cache/index*"))
    parts = {
        _("Documents and decisions"): [folder / DATABASE],
        _("Layers and models"): list(folder.glob("runs/*")),
        _("Index"): list(indexes),
        _("Other cache files"): list(set(folder.glob("cache/*")) - indexes),
    }
    sizes = np.array([sum(map(_size, files)) for files in parts.values()], float)
    columns = [
        text_column("part", _("Part"), list(parts)),
        number_column("megabytes", _("Megabytes"), sizes / 1e6, digits=2),
        number_column(
            "bytes_per_character", _("Bytes a character"), sizes / (len(workspace.corpus.symbols) or np.nan), digits=2
        ),
    ]
    return Table.of(columns, len(parts))


def set_storage(workspace: Workspace, storage: str, monitor: Monitor | None = None) -> None:
    """Store the index `plain` or `compact`, now and from now on. Searches give the same answers on both."""
    from kugiri.project.segment_files import SegmentFiles  # it imports numba

    project, monitor = _project_of(workspace), monitor or Monitor()
    if storage not in STORAGES:
        raise InputError("The storage is plain or compact, not {storage}.", storage=storage)
    if storage == storage_of(workspace):
        return
    if project.read_only:
        raise InputError("This project is read-only. Save it under another name to change {name}.", name=_("Storage"))
    whole = workspace.index(monitor.part(0, 0.05)).merged(monitor.part(0.05, 0.7))
    storing = monitor.part(0.7, 1, _("Saving"))
    SegmentFiles(project.cache, workspace.fold_case).keep(0, whole, storing, compact=storage == COMPACT)
    workspace.definitions.put(STORAGE, {"index": storage})
    SegmentFiles(project.cache, not workspace.fold_case).discard_from(0)


def _project_of(workspace: Workspace) -> Project:
    if not workspace.project:
        raise InputError("Only a project is stored. Save this as a project first.")
    return workspace.project


def _size(file: Path) -> int:
    with suppress(OSError):
        return file.lstat().st_size
    return 0
