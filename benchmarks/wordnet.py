"""The nouns of WordNet 3.0 (Princeton University), as Debian's `wordnet-base` installs them."""

import functools
import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))


class Nouns(NamedTuple):
    """Synsets have names such as `dog.n.01`. Words are in lower case, with `_` for a space."""

    parents: dict[str, list[str]]
    """Each synset's hypernyms, those of an instance included."""
    children: dict[str, list[str]]
    first_sense: dict[str, str]
    """Each word's commonest synset."""
    glosses: dict[str, str]

    def below(self, root: str) -> set[str]:
        """Return a synset and all under it."""
        return {root}.union(*map(self.below, self.children[root]))

    def words_below(self, root: str) -> list[str]:
        """Return the words whose first sense is a synset or lies under it."""
        synsets = self.below(root)
        return [word for word, synset in self.first_sense.items() if synset in synsets]

    def pairs(self, root: str = "entity.n.01") -> list[tuple[str, str]]:
        """Return each child and parent under a synset."""
        synsets = self.below(root)
        return [(child, parent) for child in sorted(synsets) for parent in self.parents[child] if parent in synsets]

    def taxonomy(self) -> list[tuple[str, str]]:
        """Return every pair of synsets, and each word as a child of its first sense."""
        return [*self.pairs(), *self.first_sense.items()]


@functools.cache
def nouns() -> Nouns:
    senses = {fields[0]: fields[-int(fields[2]) :] for fields in map(str.split, _lines("index.noun"))}
    names, hypernyms, glosses = {}, {}, {}
    for line in _lines("data.noun"):
        record, _bar, gloss = line.partition(" | ")
        fields = record.split()
        offset, word = fields[0], fields[4].lower()
        name = names[offset] = f"{word}.n.{senses[word].index(offset) + 1:02}"
        hypernyms[name] = [fields[at + 1] for at, field in enumerate(fields) if field in ("@", "@i")]
        glosses[name] = gloss.partition('"')[0].strip("; ")
    parents = {name: [names[offset] for offset in offsets] for name, offsets in hypernyms.items()}
    children = defaultdict(list)
    for child, own in parents.items():
        for parent in own:
            children[parent].append(child)
    return Nouns(parents, children, {word: names[offsets[0]] for word, offsets in senses.items()}, glosses)


def _lines(name: str) -> list[str]:
    """The licence at the top of each file is indented."""
    return [line for line in (FOLDER / name).read_text().splitlines() if not line.startswith(" ")]
