"""Making projects, importing files into them, and keeping them up with their sources."""

import itertools
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layout import Layout
from kugiri.corpus.paging import trim_heap
from kugiri.errors import InputError
from kugiri.formats.reading import Reading, read_sources
from kugiri.formats.settings import ReadSettings
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.project.database import create_database, transaction
from kugiri.project.definitions import append_definitions
from kugiri.project.folder import absolute, check_vacant, is_project, staged
from kugiri.project.importing import Import, import_reading
from kugiri.project.log import append_log
from kugiri.project.project import update_cache
from kugiri.project.reloading import changed_files, reload_files
from kugiri.project.results import Destination, save_result
from kugiri.project.run import Run
from kugiri.project.saving import copy_project, save_corpus, save_files
from kugiri.workspace.documents import AnyPath
from kugiri.workspace.workspace import Workspace

__all__ = [
    "changed_sources",
    "create_project",
    "import_files",
    "is_project",
    "reload_sources",
    "reopened",
    "save_as",
    "store_files",
]


def create_project(path: AnyPath) -> Workspace:
    """Make an empty project, NAME.kugiri, and open it."""
    with staged(absolute(path)) as draft:
        create_database(draft)
    return _opened(path)


def save_as(workspace: Workspace, path: AnyPath, monitor: Monitor | None = None) -> Workspace:
    """Make a new project of a workspace's documents, layers, runs and decisions, and open it under the same filter."""
    folder, corpus = absolute(path), workspace.corpus
    saving = (monitor or Monitor()).part(0, 1, _("Saving"))
    with staged(folder) as draft:
        if workspace.project:
            copy_project(workspace.project.path, workspace.project.revision, draft, folder, saving)
        elif workspace.reading:
            save_files(workspace.reading.sources, workspace.read_settings, draft, folder, saving)
        else:
            save_corpus(corpus, draft, saving)
        to = Destination(draft, "", Layout(corpus.ids, corpus.starts))
        for result in list(workspace.unsaved):
            # An added layer replaces the one of its name, in the copy as it did here.
            save_result(to, result, set() if isinstance(result, Run) else {result.name}, saving)
        append_log(draft, "", workspace.journal.unsaved, saving)
        append_definitions(draft, "", list(workspace.definitions.unsaved), saving)
        workspace.models.write_to(draft, saving)
        workspace.memory.copy_to(draft)
        saving.check()
    update_cache(folder, [corpus])
    return _opened(folder).where(workspace.filter).folding_case(workspace.fold_case)


def import_files(
    path: AnyPath, sources: Iterable[AnyPath], settings: ReadSettings | None = None, monitor: Monitor | None = None
) -> Workspace:
    """Add files to a project, making it if need be, and open it. Its `reading` says what became of each file."""
    return _opened(path, store_files(path, sources, settings or ReadSettings(), monitor or Monitor()))


def store_files(path: AnyPath, sources: Iterable[AnyPath], settings: ReadSettings, monitor: Monitor) -> Import:
    """Import as `import_files` does, without the work of opening the project. A bad file does not stop the rest."""
    folder = absolute(path)
    _check_destination(folder, monitor)
    reading = _read([Path(source) for source in sources], settings, monitor.part(0, 0.7, _("Reading")))
    imported = _store(folder, reading, settings, monitor)
    del reading
    trim_heap()
    return imported


def changed_sources(workspace: Workspace, monitor: Monitor | None = None) -> list[str]:
    """Return the paths of a project's source files whose content is no longer what was imported."""
    if not workspace.project:
        return []
    return changed_files(workspace.project.path, (monitor or Monitor()).part(0, 1, _("Checking the source files")))


def reload_sources(workspace: Workspace, paths: Iterable[AnyPath], monitor: Monitor | None = None) -> Workspace:
    """Read some of a project's sources again, and open it anew. Documents whose text is unchanged keep their ids."""
    if not workspace.project:
        raise InputError("Only a project can reload its files. Open the files again.")
    reading = reload_files(workspace.project.path, map(Path, paths), monitor or Monitor())
    return reopened(workspace, reading)


def reopened(workspace: Workspace, reading: Reading | None = None) -> Workspace:
    """Open a workspace's project as it is now, with no filter."""
    assert workspace.project
    return _opened(workspace.project.path, reading).folding_case(workspace.fold_case)


def _store(folder: Path, reading: Reading, settings: ReadSettings, monitor: Monitor) -> Import:
    """Save the texts while other threads code them for the cache, so that they are never read back."""
    batches, coding = [source.documents.texts for source in reading.sources], Monitor()
    with ThreadPoolExecutor(1) as pool:
        coded = pool.submit(Corpus.from_texts, list(itertools.chain(*batches)), monitor=coding)
        try:
            imported = _commit(folder, reading, settings, monitor.part(0.7, 1, _("Saving")))
            written = [imported.changes[outcome].ids for outcome in imported.outcomes if outcome.source]
            if any(ids is not None for ids in written):
                ids = [
                    np.zeros(len(texts), np.int32) if ids is None else ids
                    for texts, ids in zip(batches, written, strict=True)
                ]
                with suppress(InputError, MemoryError):  # The import is saved, and opening can do this too.
                    update_cache(folder, [replace(coded.result(), ids=np.concatenate(ids))])
        finally:
            coding.cancel()
    return imported.without_texts()


def _commit(folder: Path, reading: Reading, settings: ReadSettings, monitor: Monitor) -> Import:
    def store(target: Path) -> Import:
        with transaction(target, monitor, write=True) as database:
            return import_reading(database, folder, reading, settings, monitor)

    if not is_project(folder):
        try:
            with staged(folder) as draft:
                create_database(draft)
                return store(draft)
        except InputError:
            if not is_project(folder):  # or else another process has just made it
                raise
    return store(folder)


def _check_destination(folder: Path, monitor: Monitor) -> None:
    """Refuse now what would be refused after all the files were read."""
    try:
        check_vacant(folder)
    except InputError:
        if not is_project(folder):
            raise
        with transaction(folder, monitor):
            pass


def _read(paths: list[Path], settings: ReadSettings, monitor: Monitor) -> Reading:
    if project := next(filter(is_project, paths), None):
        raise InputError("{file} is a project, which cannot be imported. Import its source files.", file=project)
    reading = read_sources(paths, settings, monitor)
    reading.require_sources()
    return reading


def _opened(path: AnyPath, reading: Reading | None = None) -> Workspace:
    """The change is saved by now, so this takes no monitor: a cancelled job must leave the project as it was."""
    workspace = Workspace.open([path], ReadSettings(), Monitor())
    workspace.reading = reading
    return workspace
