"""A project's posting lists, coded in its cache. A file that is missing, damaged or stale is as good as none."""

import unicodedata
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import regex

from kugiri.arrays import Array, Ints
from kugiri.capacity import require_memory
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.project.bundle import DAMAGE, Bundle, pieces, read_bundle, require
from kugiri.project.folder import own, write_expendable
from kugiri.project.labels import all_below, ints
from kugiri.project.project import Project
from kugiri.structures.integer_codes.lists import decode_integers, encode_integers
from kugiri.structures.sparse import SparseRows
from kugiri.threads import over_blocks

CODE = "newpfor"

_RECIPE = 1
"""Raise it whenever the same documents would give other terms or columns."""
_BYTES_AN_ENTRY = 16


class Postings(NamedTuple):
    keys: Array
    """The hash of each term, ascending."""
    columns: Ints
    """The list of each term."""
    lists: SparseRows
    """Each list's documents, with the term's count in each."""


def cached_postings(project: Project, fold_case: bool, documents: int, monitor: Monitor) -> Postings | None:
    with suppress(OSError, InputError, *DAMAGE):
        bundle = read_bundle(own(project.path, "cache", _name(fold_case)), _name(fold_case), mapped=True)
        require(bundle.details["key"] == _key(project))
        require_memory(_BYTES_AN_ENTRY * bundle.details["entries"], _("Weighing terms"))
        keys, columns = bundle.arrays["keys"], ints(bundle.arrays["columns"])
        numbers, starts = decode_integers(bundle.arrays["documents"].data, monitor=monitor.part(0, 0.5))
        repeats = decode_integers(bundle.arrays["repeats"].data, monitor=monitor.part(0.5, 1)).values
        require(keys.dtype == np.int64 and keys.shape == columns.shape == (len(starts) - 1,))
        require(len(repeats) == len(numbers) and all_below(numbers, documents) and all_below(columns, len(keys)))
        require(all_below(np.diff(starts), documents + 1))
        counts = repeats.view(np.float32)
        over_blocks(lambda a, b: np.add(repeats[a:b].astype(np.float32), 1, out=counts[a:b]), len(counts), Monitor())
        return Postings(keys.copy(), columns.copy(), SparseRows(starts, numbers.view(np.int32), counts, documents))
    return None


def keep_postings(project: Project, fold_case: bool, postings: Postings, monitor: Monitor) -> None:
    keys, columns, lists = postings
    repeats = lists.values.astype(np.uint32)
    repeats -= 1
    coded = {
        "documents": encode_integers(lists.columns, CODE, starts=lists.starts, monitor=monitor.part(0, 0.6)),
        "repeats": encode_integers(repeats, CODE, monitor=monitor.part(0.6, 1)),
    }
    arrays = {"keys": keys, "columns": columns} | {name: np.frombuffer(data, np.uint8) for name, data in coded.items()}
    bundle = Bundle(_name(fold_case), {"key": _key(project), "entries": len(repeats)}, arrays)
    write_expendable(project.path, ["cache", _name(fold_case)], pieces(bundle))


def _name(fold_case: bool) -> str:
    return "postings" if fold_case else "postings-with-case"


def _key(project: Project) -> list[object]:
    return [project.revision, _RECIPE, unicodedata.unidata_version, regex.__version__]
