"""Qt counts UTF-16 units where Python counts code points."""

import numpy as np

from kugiri.corpus.corpus import encode


class Utf16:
    """Converts offsets into one string."""

    def __init__(self, text: str) -> None:
        self._units = np.append(0, np.cumsum(1 + (encode(text) > 0xFFFF)))

    def units(self, code_points: int) -> int:
        return int(self._units[code_points])

    def code_points(self, units: int) -> int:
        return int(self._units.searchsorted(units))
