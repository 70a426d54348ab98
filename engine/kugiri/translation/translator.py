"""All that translates, at work and as a `Model`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.model import Model
from kugiri.translation.language_model import Automaton, Grams, automaton_of
from kugiri.translation.rules import FEATURES, Rules
from kugiri.translation.settings import TranslateSettings
from kugiri.translation.trees import Inventory, Trees

RULES = "rules"
"""The kind of model. A workspace keeps it together with the parser."""

JOIN, KEEP, PASS = -3, -2, -1
"""In place of a rule: two pieces in a row, one as it is, and a source word as it is."""


@dataclass(frozen=True, eq=False)
class Targets:
    """The target side of the training pairs."""

    words: Ints
    """Numbers in the vocabulary, which has the edge of a sentence first."""
    pairs: Ints
    sources: Ints
    """The source word that each is most probably linked to, or `NONE`."""


@dataclass(frozen=True, eq=False)
class Translator:
    settings: TranslateSettings
    inventory: Inventory
    vocabulary: Sequence[str]
    trees: Trees
    targets: Targets
    rules: Rules
    grams: Grams
    order_weights: Floats
    weights: Floats

    @cached_property
    def automaton(self) -> Automaton:
        return automaton_of(self.grams)

    @cached_property
    def symbols(self) -> Ints:
        """The rules' target sides as words and variables, and then those of `JOIN` and `PASS`."""
        tokens = self.rules.tokens
        symbols = np.where(tokens < 0, tokens, self.targets.words.take(tokens, mode="clip"))
        return np.append(symbols, [~0, ~1, len(self.vocabulary)]).astype(np.int32)

    def spans(self, rules: Array) -> Ints:
        """Return where the symbols of each rule begin and end."""
        firsts, special = self.rules.token_firsts, rules < 0
        spans = np.column_stack([firsts.take(rules, mode="clip"), firsts.take(rules + 1, mode="clip")])
        spans[special] = firsts[-1] + np.array([[0, 2], [0, 1], [2, 3]])[rules[special]]
        return spans

    def to_model(self) -> Model:
        arrays: dict[str, Any] = {f"grams_{name}": array for name, array in self.grams._asdict().items()}
        for name in "trees", "targets", "rules":
            part = getattr(self, name)
            arrays |= {f"{name}_{field.name}": getattr(part, field.name) for field in fields(part)}
        details = {
            "settings": asdict(self.settings),
            "source": self.inventory._asdict(),
            "target": list(self.vocabulary),
            "weights": dict(zip(FEATURES, self.weights.tolist(), strict=True)),
        }
        return Model(RULES, details, arrays | {"order_weights": self.order_weights})
