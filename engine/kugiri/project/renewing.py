"""Reads a source anew. A document keeps its id, and so its annotations, only if its text is the very same."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Ints
from kugiri.corpus.documents import Documents
from kugiri.monitor import Monitor
from kugiri.project.sources import SourceRecord, new_ids, read_versions, write_source, write_texts

_NO_ID = 0


class Renewal(NamedTuple):
    """The new version's ids, and counts of documents."""

    ids: Ints
    kept: int
    added: int
    set_aside: int


def renew_source(database: Connection, record: SourceRecord, documents: Documents, monitor: Monitor) -> Renewal:
    """Make these the documents of the source at the record's place. A text that comes back has its old id again."""
    ids, versions = np.full(len(documents.texts), _NO_ID, np.int32), []
    for earlier, earlier_ids in read_versions(database, record.place, monitor):
        versions.append(earlier_ids)
        shared = [name for name in documents.metadata if name in earlier.metadata]
        for columns in shared, []:  # of several equal answers, first that of the same respondent
            _inherit(ids, _keys(documents, columns), earlier_ids, _keys(earlier, columns))
            monitor.check()
    fresh = np.flatnonzero(ids == _NO_ID)
    ids[fresh] = new_ids(database, len(fresh))
    write_texts(database, ids[fresh], map(documents.texts.__getitem__, fresh.tolist()), monitor)
    write_source(database, record, documents, ids)
    kept = int(np.isin(ids, versions[0]).sum())
    return Renewal(ids, kept, len(ids) - kept, len(versions[0]) - kept)


def _keys(documents: Documents, columns: Sequence[str]) -> Iterable[Hashable]:
    return zip(documents.texts, *(documents.metadata[name].strings() for name in columns), strict=True)


def _inherit(ids: Ints, keys: Iterable[Hashable], earlier_ids: Ints, earlier_keys: Iterable[Hashable]) -> None:
    """Give each document without an id that of the first earlier one which has its key and is not taken."""
    taken = set(ids.tolist())
    free: defaultdict[Hashable, list[int]] = defaultdict(list)
    for earlier_id, key in reversed(list(zip(earlier_ids.tolist(), earlier_keys, strict=True))):
        if earlier_id not in taken:
            free[key].append(earlier_id)
    for number, (present, key) in enumerate(zip(ids.tolist(), keys, strict=True)):
        if present == _NO_ID and free.get(key):
            ids[number] = free[key].pop()
