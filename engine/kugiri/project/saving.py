"""Fills the draft of a new project with documents that are open already. They keep their ids."""

from collections.abc import Sequence
from pathlib import Path

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.documents import Documents
from kugiri.formats.outcome import Source
from kugiri.formats.settings import ReadSettings
from kugiri.monitor import Monitor
from kugiri.project import sources
from kugiri.project.database import copy_database, create_database, transaction
from kugiri.project.importing import add_source, arriving
from kugiri.project.results import copy_runs


def save_files(files: Sequence[Source], settings: ReadSettings, draft: Path, folder: Path, monitor: Monitor) -> None:
    """Save the files that a corpus was assembled from. `folder` is where the draft will go."""
    create_database(draft)
    with transaction(draft, monitor, write=True) as database:
        for done, arrival in enumerate(arriving(files, settings, [], folder, monitor)):
            add_source(database, arrival, monitor.part(done / len(files), (done + 1) / len(files)))


def save_corpus(corpus: Corpus, draft: Path, monitor: Monitor) -> None:
    """Save a corpus that came from no file."""
    create_database(draft)
    if not len(corpus):
        return
    documents = Documents(list(corpus.texts()), corpus.metadata)
    [arrival] = arriving([Source("", "", documents, "", "", "")], ReadSettings(), [], draft, monitor)
    with transaction(draft, monitor, write=True) as database:
        sources.write_texts(database, corpus.ids, documents.texts, monitor)
        sources.write_source(database, arrival.record, documents, corpus.ids)


def copy_project(project: Path, revision: str, draft: Path, folder: Path, monitor: Monitor) -> None:
    """Copy all that a project holds but its cache. It may have grown since it was opened at that revision."""
    with transaction(project, monitor) as database:
        sources.check_descent(database, project, revision)
        copy_database(database, draft, monitor)
        copy_runs(database, project, draft, monitor)
    with transaction(draft, monitor, write=True) as database:
        for record in sources.source_records(database):
            sources.move_source(database, record.place, record.location.seen_from(project, folder))
