"""A comparison as pictures: frequency against effect, and the correspondence map of groups and rows."""

from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.comparison.comparison import Comparison
from kugiri.comparison.keyness import group_units
from kugiri.errors import InputError
from kugiri.figures.axes import Axis
from kugiri.figures.scatter import Scatter
from kugiri.learning.correspondence import correspondence
from kugiri.messages import _
from kugiri.table import Table, number_column, text_column

_MOST_POINTS = 3000
_MAPPED_ROWS, _MAPPED_A_GROUP = 80, 4


@dataclass(frozen=True, eq=False, kw_only=True)
class RowScatter(Scatter):
    rows: Ints
    """The comparison's row for each item after the landmarks, which are its groups."""


def effect_plot(comparison: Comparison, group: int | None = None) -> RowScatter:
    """Plot the leading rows, or one group's. Of two groups, the first goes up and the second down."""
    keys, names, rows = comparison.rows.keys, comparison.groups.names, comparison.order
    rows = (rows if group is None else rows[keys.groups[rows] == group])[:_MOST_POINTS]
    holding, ratios, title = keys.inside[rows] + keys.outside[rows], comparison.log_ratios[rows], _("Log ratio")
    if len(names) == 2 and group is None:
        ratios = np.where(keys.groups[rows] == 0, ratios, -ratios)
        title = _("Log ratio, {first} to {second}").format(first=names[0], second=names[1])
    return RowScatter(
        title=_("Frequency against effect"),
        rows=rows,
        points=np.column_stack([holding, ratios]),
        level=Axis.spanning(comparison.unit_title, holding, logarithmic=True),
        upright=Axis.spanning(title, ratios, from_zero=True),
        label=lambda item: comparison.label(rows[item]),
        details=lambda item: comparison.describe(rows[item]),
        data=lambda: Table(comparison.table().columns, rows),
        hues=keys.groups[rows] if group is None else None,
        legend=names if group is None else [names[group]],
        most_labels=40,
    )


def correspondence_map(comparison: Comparison) -> RowScatter:
    """Map the groups with their leading rows. Two groups give one axis, and the other then shows frequency."""
    keys, order = comparison.rows.keys, comparison.order
    order = order[: max(_MAPPED_ROWS, _MAPPED_A_GROUP * len(comparison.groups.names))]
    rows = order[np.sort(np.unique(keys.items[order], return_index=True)[1])]
    counts = group_units(comparison.items, keys.items[rows], comparison.groups)
    groups = np.flatnonzero(counts.sum(axis=0))
    if len(rows) < 2 or len(groups) < 2:
        raise InputError("A correspondence map needs at least two rows, and two groups that use them.")
    found = correspondence(counts[:, groups])
    places = np.vstack([found.columns, found.rows])
    names = [comparison.groups.names[group] for group in groups.tolist()] + list(map(comparison.label, rows.tolist()))
    titles = [
        _("Axis {number} ({share:.0%} of the inertia)").format(number=number, share=share)
        for number, share in enumerate(found.shares[:2], 1)
    ]
    if len(titles) == 2:
        points, upright = places[:, :2], Axis.spanning(titles[1], places[:, 1])
    else:
        heights = np.append(comparison.groups.sizes[groups], counts.sum(axis=1))
        points = np.column_stack([places[:, 0], heights])
        upright = Axis.spanning(comparison.unit_title, heights, logarithmic=True)
    return RowScatter(
        title=_("Correspondence map"),
        rows=rows,
        points=points,
        level=Axis.spanning(titles[0], points[:, 0]),
        upright=upright,
        label=names.__getitem__,
        details=lambda item: names[item] if item < len(groups) else comparison.describe(rows[item - len(groups)]),
        data=lambda: _coordinates(names, len(groups), places),
        hues=np.append(groups, keys.groups[rows]),
        landmarks=len(groups),
        most_labels=len(rows),
    )


def _coordinates(names: list[str], group_count: int, places: Array) -> Table:
    kinds = ["group" if item < group_count else "row" for item in range(len(names))]
    axes = [number_column(f"axis_{number}", "", axis) for number, axis in enumerate(places.T[:2], 1)]
    return Table.of([text_column("name", "", names), text_column("kind", "", kinds), *axes], len(names))
