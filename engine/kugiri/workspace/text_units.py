"""A workspace's sentences, paragraphs, documents and chapters."""

from kugiri.corpus.filters import listed, spellings
from kugiri.corpus.text_units import TextUnits
from kugiri.errors import InputError
from kugiri.monitor import Monitor
from kugiri.workspace.variables import recoded, variable_names
from kugiri.workspace.workspace import Workspace

_UNITS = "sentence", "paragraph", "document"


def text_units(workspace: Workspace, unit: str, monitor: Monitor | None = None) -> TextUnits:
    """Return the units of the whole corpus, whatever the filter: `TextUnits.selected` applies that.

    `unit` is `sentence`, `paragraph`, `document`, or a variable, whose runs of one value are then the units.
    """
    names = variable_names(workspace)
    if unit not in _UNITS and not spellings(unit, names):
        raise InputError("There is no unit {name}. Choose one of {units}.", name=unit, units=listed([*_UNITS, *names]))
    watcher, grouping = monitor or Monitor(), None if unit in _UNITS else recoded(workspace, unit)
    index = workspace.index(watcher)

    def find() -> TextUnits:
        if grouping:
            return TextUnits.of_runs(index, grouping.groups.labels.codes)
        if unit == "document":
            return TextUnits.of_documents(index)
        return (TextUnits.of_sentences if unit == "sentence" else TextUnits.of_paragraphs)(index, watcher)

    return workspace.where().computed(f"units: {unit}", (index, grouping), find, watcher)
