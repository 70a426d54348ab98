"""A workspace's variables."""

import numpy as np

from kugiri.corpus import filters
from kugiri.corpus.ordering import value_ranks
from kugiri.corpus.variables import MISSING, Variable
from kugiri.workspace.definitions import Kind
from kugiri.workspace.workspace import Workspace

VARIABLES = Kind("variable", object)


def variable_names(workspace: Workspace) -> list[str]:
    return list(workspace.corpus.metadata)


def variable(workspace: Workspace, name: str) -> Variable:
    """Return a variable over the whole corpus, as the user has recoded it. `within` applies the filter."""
    [name] = filters.resolve(workspace.corpus, {name: []})
    labels = workspace.corpus.metadata[name]
    order = [code for code in np.argsort(value_ranks(labels.values)).tolist() if labels.values[code] not in ("", "NA")]
    places = np.full(len(labels.values), MISSING, np.int32)
    places[order] = np.arange(len(order))
    return Variable(name, [labels.values[code] for code in order], places[labels.codes])


def usual_variable(workspace: Workspace) -> str:
    """Return the first column that puts documents into a few groups, or else the one with the fewest values."""
    sizes = {name: len(labels.values) for name, labels in workspace.corpus.metadata.items()}
    grouping = {name: size for name, size in sizes.items() if 1 < size < len(workspace.corpus)}
    few = (name for name, size in grouping.items() if size <= min(50, len(workspace.corpus) / 2))
    return next(few, min(grouping, key=grouping.__getitem__, default=next(iter(sizes), "")))
