"""A corpus that no process holds whole. Each job is the usual function, run on one shard at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from kugiri.cluster import applying, frequent
from kugiri.cluster.shards import Shard, divide_files, divide_project
from kugiri.cluster.tables import Rows, joined, summed
from kugiri.cluster.workers import LOCAL, Workers, workers_at
from kugiri.corpus.filters import column_named, spellings
from kugiri.corpus.hits import CONTEXT
from kugiri.errors import InputError
from kugiri.formats.settings import ReadSettings
from kugiri.labels import Labels
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.searching.settings import SearchSettings
from kugiri.substrings.settings import PhraseFilter, SubstringSettings
from kugiri.table import Table
from kugiri.workspace import phrases
from kugiri.workspace.concordance import concordance
from kugiri.workspace.documents import AnyPath
from kugiri.workspace.variables import recoded, variable_names
from kugiri.workspace.workspace import Workspace, sole_project

_Result = TypeVar("_Result")


@contextmanager
def open_shards(
    *sources: AnyPath,
    cluster: str = LOCAL,
    where: Mapping[str, str | Iterable[str]] | None = None,
    fold_case: bool = True,
    variables: bool = True,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Iterator["ShardedCorpus"]:
    """Open a project, or files, for work on a cluster or on threads. Workers must find them under the same paths.

    Without `variables` or `where`, nothing about the single documents of files is gathered in this process.
    """
    paths, monitor = [Path(source) for source in sources], monitor or Monitor()
    project = sole_project(paths)
    with workers_at(cluster) as workers:
        reading = monitor.part(0, 1, _("Reading"))
        if project:
            shards, catalogue = divide_project(project, workers, reading)
        else:
            wanted = variables or bool(where)
            shards, catalogue = divide_files(paths, ReadSettings(**settings), workers, reading, variables=wanted)
        catalogue = catalogue.where(where).folding_case(fold_case)
        shards = [
            replace(shard, fold_case=fold_case, selected=catalogue.selected[_slice(shard)] if where else None)
            for shard in shards
        ]
        yield ShardedCorpus(shards, catalogue, workers, monitor)


@dataclass(frozen=True, eq=False)
class ShardedCorpus:
    shards: Sequence[Shard]
    catalogue: Workspace
    """Its `reading` says what became of each file."""
    workers: Workers
    monitor: Monitor

    def map(self, work: Callable[[Workspace], _Result], variables: Iterable[str] = ()) -> Iterator[_Result]:
        """Yield what a function makes of each shard's workspace, in order. It has only the variables named."""
        names = [column_named(name, variable_names(self.catalogue)) for name in variables]
        columns = {name: recoded(self.catalogue, name).groups.labels for name in names}
        shards = [
            replace(shard, metadata={name: Labels.of(each.strings(_slice(shard))) for name, each in columns.items()})
            for shard in self.shards
        ]
        return self.workers.map(_on_shard, shards, work, self.monitor.part(0, 1, _("Working on the shards")))

    def tables(self, work: Callable[[Workspace], Table], variables: Iterable[str] = ()) -> Iterator[Rows]:
        return self.map(partial(_rows, work), variables)

    def count(self, texts: str | Sequence[str], **how: Any) -> Table:
        """As `kugiri.count`, for strings and regular expressions."""
        return summed(self.tables(partial(phrases.count, texts=texts, **_checked(how))))

    def concordance(self, text: str, *, columns: Sequence[str] = (), context: int = CONTEXT, **how: Any) -> Table:
        """As `kugiri.concordance` of `kugiri.search`, in the order of the text."""
        columns = [columns] if isinstance(columns, str) else columns
        return joined(self.tables(partial(_lines, text, columns, context, _checked(how)), columns))

    def most_frequent(self, top: int = 100, *, repeats: int = SubstringSettings.repeats, **where: Any) -> Table:
        """As `kugiri.phrases` sorted by count, without the score. `where` takes the fields of `PhraseFilter`."""
        settings = SubstringSettings(repeats=repeats)
        return frequent.most_frequent(self.map, top, settings, PhraseFilter(**where), self.catalogue.fold_case)

    def segment(self, model: Model) -> Iterator[str]:
        """Yield the segmented text of each shard, as a saved model cuts it."""
        return self.map(partial(applying.segmented, model))

    def classify(self, model: Model) -> Table:
        """Return `document label probability` by a saved classifier."""
        from kugiri.classification.calibrated import Calibrated

        domains = spellings(Calibrated.from_model(model).domain, variable_names(self.catalogue))
        return joined(self.tables(partial(applying.classified, model), domains[:1]))

    def parse(self, model: Model, *, beam: int | None = None, sentences: str = "") -> Iterator[str]:
        """Yield the CoNLL-U of each shard, by a saved parser."""
        how = {"beam": beam, "sentences": sentences}
        return applying.numbered_through(self.map(partial(applying.parsed, model, how)))

    def mark(self, model: Model) -> Table:
        """Return the table of the spans that a saved labeller marks."""
        return joined(self.tables(partial(applying.marked, model)))


def _slice(shard: Shard) -> slice:
    return slice(shard.documents.start, shard.documents.stop)


def _checked(how: dict[str, Any]) -> dict[str, Any]:
    if how.get("mode", SearchSettings.mode) not in ("string", "regex"):
        raise InputError("Shards have no words in common. Search them for a string or a regular expression.")
    return how


def _on_shard(shard: Shard, work: Callable[[Workspace], _Result]) -> _Result:
    return work(shard.workspace())


def _rows(work: Callable[[Workspace], Table], workspace: Workspace) -> Rows:
    return Rows.of(work(workspace))


def _lines(text: str, columns: Sequence[str], context: int, how: dict[str, Any], workspace: Workspace) -> Table:
    return concordance(workspace, phrases.search(workspace, text, **how), columns=columns, context=context)
