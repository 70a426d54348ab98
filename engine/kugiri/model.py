"""What an analysis learns."""

from collections.abc import Mapping, Sequence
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

    @classmethod
    def of_parts(cls, kind: str, parts: Sequence["Model"]) -> "Model":
        """Return one model that holds several, each of another kind."""
        arrays = {f"{part.kind}.{name}": array for part in parts for name, array in part.arrays.items()}
        return cls(kind, {part.kind: dict(part.details) for part in parts}, arrays)

    def part(self, kind: str) -> "Model | None":
        if not isinstance(details := self.details.get(kind), Mapping):
            return None
        own = (name for name in self.arrays if name.startswith(f"{kind}."))
        return Model(kind, details, {name.partition(".")[2]: self.arrays[name] for name in own})
