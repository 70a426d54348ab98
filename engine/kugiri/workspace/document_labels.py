"""Labels that people give to documents. They stand over a column's own values, and never change the source."""

from collections.abc import Mapping, Sequence

import numpy as np

from kugiri.arrays import Ints
from kugiri.classification.labelling import CLASSIFIER, Labelling, loosely
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.variables import MISSING, Variable
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.table import Table, number_column, text_column
from kugiri.workspace.definitions import Kind
from kugiri.workspace.variables import variable, variable_names
from kugiri.workspace.workspace import Workspace, checked_name

LABELS = Kind("label", {"column": str, "document": int, "label": str})
"""By `DOCUMENT:COLUMN`. An empty label takes a decision back."""
LABEL_COLUMNS = Kind("label column", [str])
"""The classes that people added, by column. A column that the corpus lacks exists only here."""


def label_columns(workspace: Workspace) -> list[str]:
    """Return the columns that labels can come from: the variables, and then those begun in Kugiri."""
    return list(dict.fromkeys([*variable_names(workspace), *workspace.definitions.of(LABEL_COLUMNS)]))


def add_classes(workspace: Workspace, column: str, classes: Sequence[str] = (), who: str = "") -> str:
    """Add classes to a label column, which is begun if there is none of that name. Return the column's name."""
    column = named_column(workspace, column) or checked_name(column)
    added = workspace.definitions.of(LABEL_COLUMNS).get(column, [])
    classes = [classes] if isinstance(classes, str) else classes
    workspace.definitions.put(LABEL_COLUMNS, {column: [*dict.fromkeys([*added, *map(checked_name, classes)])]}, who)
    return column


def set_labels(workspace: Workspace, column: str, labels: Mapping[int, str], who: str = "") -> None:
    """Save labels by documents' permanent ids, all or none. An empty label takes the decision back."""
    for document, number in zip(labels, numbers_of(workspace.corpus, list(labels)).tolist(), strict=True):
        if number == MISSING:
            raise InputError("There is no document {id}.", id=document)
    given = {int(document): " ".join(label.split()) for document, label in labels.items()}
    column = named_column(workspace, column) or add_classes(workspace, column, who=who)
    if column not in variable_names(workspace):  # Its classes keep their places, and so their keys.
        add_classes(workspace, column, [*filter(None, given.values())], who)
    values = {
        f"{document}:{column}": {"column": column, "document": document, "label": label}
        for document, label in given.items()
    }
    workspace.definitions.put(LABELS, values, who)


def labelling(workspace: Workspace, column: str) -> Labelling:
    """Return a column's labels over the whole corpus, with people's decisions."""
    corpus, column = workspace.corpus, named_column(workspace, column) or column
    if column in workspace.definitions.of(LABEL_COLUMNS) and column not in variable_names(workspace):
        source = Variable(column, [], np.full(len(corpus), MISSING, np.int32))
    else:
        source = variable(workspace, column)
    filled, merged_into = np.zeros(len(corpus), bool), {}
    if cells := corpus.metadata.get(source.name):
        filled = np.array([bool(value.strip()) for value in cells.values])[cells.codes]
        groups = np.full(len(cells.values), MISSING)
        groups[cells.codes] = source.groups
        recoded = zip(cells.values, groups.tolist(), strict=True)
        merged_into = {value: source.values[group] for value, group in recoded if group != MISSING}
        merged_into |= {value: value for value in source.values}
    made = [each for each in workspace.definitions.of(LABELS).values() if each["column"] == column and each["label"]]
    numbers = numbers_of(corpus, [each["document"] for each in made]).tolist()
    decisions = {
        number: merged_into.get(each["label"], each["label"])
        for number, each in zip(numbers, made, strict=True)
        if number != MISSING
    }
    return Labelling.of(source, filled, workspace.definitions.of(LABEL_COLUMNS).get(column, []), decisions)


def label_history(workspace: Workspace, column: str) -> Table:
    """Return `document label who time` for every decision in a column, oldest first."""
    column = labelling(workspace, column).column
    made = [each for each in workspace.definitions.history(LABELS) if each.value and each.value["column"] == column]
    columns = [
        number_column("document", _("Document"), np.array([each.value["document"] for each in made], np.int32)),
        text_column("label", _("Label"), [each.value["label"] for each in made]),
        text_column("who", _("Who"), [each.who for each in made]),
        text_column("time", _("Time"), [each.when for each in made]),
    ]
    return Table.of(columns, len(made))


def kept_name(column: str) -> str:
    """Return the name of a label column's classifier among a workspace's models."""
    return f"classifier of {column}"


def has_classifier(workspace: Workspace, column: str) -> bool:
    return kept_name(column) in workspace.models.names(CLASSIFIER)


def numbers_of(corpus: Corpus, ids: Sequence[int] | Ints) -> Ints:
    """Return the numbers of the documents with these permanent ids, and `MISSING` for any that is gone."""
    order = np.append(np.argsort(corpus.ids), MISSING).astype(np.int32)
    ordered = np.append(corpus.ids[order[:-1]], MISSING)
    places = ordered[:-1].searchsorted(ids)
    return np.where(ordered[places] == ids, order[places], MISSING).astype(np.int32)


def named_column(workspace: Workspace, column: str) -> str:
    """Return the label column that a name means, whatever its case, or nothing."""
    names = label_columns(workspace)
    return column if column in names else next((name for name in names if loosely(name) == loosely(column)), "")
