"""Rows that all have as many features, such as the gaps or the words of a text. They need no starts and no values."""

from typing import NamedTuple

from kugiri.arrays import Floats, Ints


class SlotRows(NamedTuple):
    sparse: Ints
    """For each row, the ids of its features that are 1."""
    dense: Floats
