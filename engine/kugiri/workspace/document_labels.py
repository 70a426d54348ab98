"""Labels that people give to documents. They stand over a column's own values, and never change the source."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from kugiri.arrays import Ints
from kugiri.classification.labelling import CLASSIFIER, Labelling
from kugiri.corpus import filters
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.variables import MISSING, Variable
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.table import Table, number_column, text_column
from kugiri.workspace.definitions import Kind
from kugiri.workspace.variables import recoded, variable_names
from kugiri.workspace.workspace import Workspace, checked_name

LABELS = Kind("label", {"column": str, "document": int, "label": str})
"""By `DOCUMENT:COLUMN`. An empty label takes a decision back."""
LABEL_COLUMNS = Kind("label column", [str])
"""The classes that people added, by column. A column that the corpus lacks exists only here."""

_MOST_SPELLINGS = 3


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
    given = {int(document): label if label.strip() else "" for document, label in labels.items()}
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
    corpus, column = workspace.corpus, filters.column_named(column, label_columns(workspace))
    added = workspace.definitions.of(LABEL_COLUMNS).get(column, [])
    made = [each for each in workspace.definitions.of(LABELS).values() if each["column"] == column and each["label"]]
    numbers = numbers_of(corpus, [each["document"] for each in made]).tolist()
    decisions = {number: each["label"] for number, each in zip(numbers, made, strict=True) if number != MISSING}
    if column not in variable_names(workspace):
        nothing = Variable(column, [], np.full(len(corpus), MISSING, np.int32))
        return Labelling.of(nothing, np.zeros(len(corpus), bool), added, decisions)
    steps = recoded(workspace, column)
    source, cells = steps.variable, corpus.metadata[steps.recoding.column]
    groups, spelt = np.full((2, len(cells.values)), MISSING)
    groups[cells.codes], spelt[cells.codes] = source.groups, steps.spelt.labels.codes
    filled = np.array([bool(value.strip()) for value in cells.values], bool)
    # A label that was given before its value was merged follows the merger.
    now = {value: source.values[group] for value, group in zip(cells.values, groups, strict=True) if group != MISSING}
    now |= {value: value for value in source.values}
    decisions = {number: now.get(label, label) for number, label in decisions.items()}
    found = Labelling.of(source, filled[cells.codes], [now.get(name, name) for name in added], decisions)
    shared = np.flatnonzero(np.bincount(spelt[groups != MISSING]) > 1)[:_MOST_SPELLINGS]
    spellings = [[cells.values[each] for each in np.flatnonzero(spelt == one).tolist()] for one in shared]
    return replace(found, spellings=spellings)


def label_history(workspace: Workspace, column: str) -> Table:
    """Return `document label who time` for every decision in a column, oldest first."""
    column = filters.column_named(column, label_columns(workspace))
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
    return "".join(filters.spellings(column, label_columns(workspace))[:1])
