"""Some documents of a corpus as strings, each decoded when it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kugiri.corpus.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Texts(Sequence[str]):
    corpus: Corpus
    numbers: range

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, place: Any) -> Any:
        chosen = self.numbers[place]
        return Texts(self.corpus, chosen) if isinstance(chosen, range) else self.corpus.text(chosen)
