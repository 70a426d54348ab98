"""An open project: one state of its documents, and what has been made of them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.documents import assemble
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.monitor import Monitor
from kugiri.project import sources
from kugiri.project.cache import Cache
from kugiri.project.database import transaction
from kugiri.project.definitions import Definition, read_definitions
from kugiri.project.folder import DATABASE
from kugiri.project.layers import Layout
from kugiri.project.log import Log, read_log
from kugiri.project.results import Result, load_result, result_rows
from kugiri.threads import in_parallel


@dataclass(frozen=True, eq=False)
class Project:
    """It holds no lock and no connection, so it needs no closing."""

    path: Path
    revision: str
    read_only: bool
    """If so, new runs and layers stay in memory until the workspace is saved elsewhere."""
    problems: list[InputError]
    """One for each run or layer that was left out as damaged."""

    @property
    def cache(self) -> Cache:
        return Cache(self.path, self.revision)


class Contents(NamedTuple):
    project: Project
    corpus: Corpus
    words: Layer | None
    """Those that the source files marked."""
    results: list[Result]
    log: Log
    definitions: list[Definition]


def open_project(path: Path, monitor: Monitor) -> Contents:
    """Read a project, from its cache if that is sound. Only the cache is ever written."""
    with transaction(path, monitor) as database:
        cache, rows, log = Cache(path, sources.revision(database)), result_rows(database), read_log(database)
        definitions = read_definitions(database)
        if not (coded := cache.corpus()):
            batches, ids = sources.read_corpus(database, monitor.part(0, 0.5))
    if not coded:
        coded = assemble(batches, monitor.part(0.5, 0.8), ids)
        cache.keep_corpus(*coded)
    corpus, words = coded
    layout = Layout(corpus.ids, corpus.starts)
    loaded = in_parallel(lambda row: load_result(path, row, layout), rows, monitor.part(0.8, 1))
    read_only = not (os.access(path, os.W_OK) and os.access(path / DATABASE, os.W_OK))
    project = Project(path, cache.revision, read_only, [each for each in loaded if isinstance(each, InputError)])
    results = [each for each in loaded if not isinstance(each, InputError)]
    return Contents(project, corpus, words, results, log, definitions)
