"""Whether a project stores its index plain or compact."""

from kugiri.workspace.definitions import Definitions, Kind

STORAGE = Kind("storage", str)
PLAIN, COMPACT = STORAGES = "plain", "compact"


def is_compact(definitions: Definitions) -> bool:
    return definitions.of(STORAGE).get("index") == COMPACT
