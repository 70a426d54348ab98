"""Reading the hits of a search: as sorted lines, along a strip, and as a trend."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from kugiri.arrays import Array
from kugiri.corpus.columns import by_document, label_column
from kugiri.corpus.filters import column_named, listed, spellings
from kugiri.corpus.hits import CONTEXT, Hits, sampled
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.searching import forms
from kugiri.searching.settings import SORTED_BY
from kugiri.searching.sorting import POSITION, position_column, sorting_column
from kugiri.searching.strip import Strip
from kugiri.searching.tokens import Tokens
from kugiri.searching.trend import Trend
from kugiri.table import Column, Table
from kugiri.workspace.phrases import tokens_of
from kugiri.workspace.variables import recoded, variable, variable_names
from kugiri.workspace.workspace import Workspace

_OWN_COLUMNS = ("document", "left", "match", "right")


def concordance(
    workspace: Workspace,
    hits: Hits,
    *,
    sort: str | Iterable[str] = (),
    commonest_first: bool = False,
    columns: str | Iterable[str] = (),
    sample: int | None = None,
    seed: int = 0,
    context: int = CONTEXT,
    layer: Layer | str | None = None,
    monitor: Monitor | None = None,
) -> Table:
    """Return `document left match right` and the variables named in `columns`. Rows are the hits' numbers.

    `sort` takes positions (L1, R2...), match, left, right, document and variables. Positions count the words of
    `layer`, or else of the newest layer, or else characters.
    """
    table = unsorted_lines(workspace, hits, _listed(columns), context)
    if sample is not None:
        table = replace(table, rows=sampled(len(hits), sample, seed))
    if not (keys := _listed(sort)):
        return table
    sorting = sort_column(workspace, hits, keys, layer, monitor or Monitor(), commonest_first=commonest_first)
    ordered = Table([sorting], table.rows).sorted_by(SORTED_BY).rows
    return Table([*table.columns, *[sorting] * any(map(POSITION.fullmatch, keys))], ordered)


def unsorted_lines(workspace: Workspace, hits: Hits, columns: Iterable[str], context: int) -> Table:
    names = dict.fromkeys(column_named(name, variable_names(workspace)) for name in columns)
    shown = [*hits.concordance(context).columns, *(_variable_column(workspace, hits, name) for name in names)]
    return Table.of(shown, len(hits))


def sort_column(
    workspace: Workspace,
    hits: Hits,
    keys: Iterable[str],
    layer: Layer | str | None,
    monitor: Monitor,
    *,
    commonest_first: bool = False,
) -> Column:
    """Return the column that sorts lines by some keys in turn."""
    plain, columns = hits.concordance(), []
    for key in keys:
        if POSITION.fullmatch(key):
            tokens = _tokens_if_any(workspace, layer, monitor)
            columns.append(position_column(hits, key.upper(), tokens, commonest_first=commonest_first))
        elif key == "match":
            columns.append(replace(position_column(hits, key, None, commonest_first=commonest_first), title=_("Match")))
        elif key in _OWN_COLUMNS:
            columns.append(plain.column(key))
        elif names := spellings(key, variable_names(workspace)):
            columns.append(_variable_column(workspace, hits, names[0]))
        else:
            known = listed([*_OWN_COLUMNS, *variable_names(workspace)])
            raise InputError("Lines sort by L1 to L9, R1 to R9, {keys}; not by {key}.", keys=known, key=key)
    return sorting_column(columns, [each for each in columns if each.name not in ("left", "right")] or columns)


def containing_strings(
    workspace: Workspace,
    hits: Hits,
    *,
    also: Iterable[str] = (),
    layer: Layer | str | None = None,
    monitor: Monitor | None = None,
) -> Table:
    """Return `string count` for the longer strings that hits lie in, which a search could exclude.

    Those in `also` are listed too, ahead of the rest.
    """
    monitor = monitor or Monitor()
    strings = forms.containing_strings(hits, _tokens_if_any(workspace, layer, monitor), monitor)
    return forms.containing_table(hits, list(dict.fromkeys([*also, *strings])))


def strip(workspace: Workspace, hits: Hits, by: str = "", *, title: str = "") -> Strip:
    """Return the figure of where hits fall in the selected documents, divided by a variable if one is named."""
    parts = variable(workspace, by).within(workspace.selected) if by else None
    return Strip.of(title or _("Where the hits fall"), hits, workspace.selected, parts)


def trend(workspace: Workspace, hits: Hits | Mapping[str, Hits], by: str) -> Trend:
    """Return the counts and rates in each group of a variable, of some hits or of several by name."""
    found = {_("Hits"): hits} if isinstance(hits, Hits) else hits
    return Trend.of(workspace.corpus, found, variable(workspace, by).within(workspace.selected))


def _tokens_if_any(workspace: Workspace, layer: Layer | str | None, monitor: Monitor) -> Tokens | None:
    chosen = next(reversed(list(workspace.layers)), None) if layer is None else layer
    return None if chosen is None else tokens_of(workspace, chosen, monitor)


def _variable_column(workspace: Workspace, hits: Hits, title: str) -> Column:
    steps, name = recoded(workspace, title), title
    while name in (*_OWN_COLUMNS, SORTED_BY) or (name != title and name in variable_names(workspace)):
        name = f"source_{name}"

    def places(documents: Array) -> Array:
        return np.argsort(steps.order)[steps.groups.labels.codes[documents]]

    return by_document(replace(label_column(name, title, steps.groups.labels), keys=[places]), hits.documents)


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
