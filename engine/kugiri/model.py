"""What an analysis learns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kugiri.arrays import Array


@dataclass(frozen=True, eq=False)
class Model:
    """Named arrays plus JSON. It holds code points, never one corpus's symbol ids.

    A model may come from a file, so whoever applies it checks its arrays before a kernel indexes with them.
    """

    kind: str
    details: Mapping[str, Any]
    arrays: Mapping[str, Array]
