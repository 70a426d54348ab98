"""The record of one finished analysis."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kugiri.corpus.layer import Layer
from kugiri.model import Model
from kugiri.monitor import Curves


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    """Unique in its workspace; it names the layer too."""
    settings: Mapping[str, Any]
    model: Model
    layer: Layer
    curves: Curves
    out_of_date: bool = False
    """Whether documents were added or replaced since. The layer then covers those that are as they were."""
