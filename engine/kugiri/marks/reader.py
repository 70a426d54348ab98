"""Turns sentences into a sheet, with a channel for each thing that is known of a piece."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Array, Ints, Mask, distinct
from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.marks import spelling
from kugiri.marks.examples import Text
from kugiri.marks.lexicons import LEXICONS, Lexicon, likenesses
from kugiri.marks.listed import listed_places
from kugiri.marks.pieces import Pieces
from kugiri.marks.sheet import Guesses, Sheet
from kugiri.marks.spelling import AFFIX, EXACT, FOLDED, OUTLINE, POWER, letters_of, spell, text_key

_SPELLING = [
    *("exact", "folded", "shape", "outline", "power"),
    *(f"{side}{length + 1}" for side in ("prefix", "suffix") for length in range(AFFIX)),
]
_OF_CHARACTERS = ["character", "kind", "place", "word before", "word after"]
assert len(_SPELLING) == spelling.COLUMNS


@dataclass(frozen=True, eq=False)
class Reader:
    by_character: bool
    """Then a channel of words holds the word's key together with the character's place in it."""
    lexicons: Mapping[str, Lexicon]
    columns: Sequence[str]
    word_lists: Sequence[Lexicon]

    @property
    def channels(self) -> list[str]:
        return [
            *_SPELLING,
            *(f"{name}{level}" for name, each in self.lexicons.items() for level in range(each.values.shape[1])),
            *(["familiar"] if "classes" in self.lexicons else []),
            *(f"column{number}" for number in range(len(self.columns))),
            *(_OF_CHARACTERS if self.by_character else []),
            *(f"list{number}" for number in range(len(self.word_lists))),
        ]

    def read(self, text: Text, edges: Array) -> tuple[Pieces, Sheet]:
        """Return the pieces, which are cut at these positions too, and their sheet without any guesses."""
        corpus, words = text
        pieces = Pieces.of(words) if self.by_character else Pieces.of(words).cut(edges)
        spellings, numbers = spell(corpus, pieces.starts, pieces.ends)
        found = [
            lexicon.find(spellings[:, LEXICONS[name]], *likenesses(spellings))
            for name, lexicon in self.lexicons.items()
        ]
        if "classes" in self.lexicons:
            found.append(self.lexicons["classes"].find(spellings[:, EXACT])[:, :1])
        columns = (_keys(column(text, name).take(pieces.owners)) for name in self.columns)
        keys = np.column_stack([np.column_stack([spellings, *found])[numbers], *columns])
        if self.by_character:
            whole, pieces = pieces, pieces.characters(corpus.symbols, letters_of(corpus).attached).cut(edges)
            spellings, numbers = spell(corpus, pieces.starts, pieces.ends)
            keys = _of_characters(keys, whole, pieces, spellings[:, [FOLDED, OUTLINE]][numbers])
        if self.word_lists:
            own = spellings[numbers, FOLDED], spellings[numbers, POWER], pieces.firsts[1:][pieces.sentences()]
            keys = np.column_stack([keys, *(listed_places(entries, *own) for entries in self.word_lists)])
        return pieces, Sheet(pieces.firsts, keys, Guesses.none(len(keys)))

    def have_new_words(self, sheet: Sheet) -> Mask:
        """Return which sentences have a word that the classes were learned without."""
        new = np.flatnonzero(sheet.keys[:, self.channels.index("familiar")] < 0)
        return np.diff(np.searchsorted(new, sheet.firsts)) > 0


def column(text: Text, name: str) -> Labels:
    if name not in text.words.columns:
        raise InputError(
            "The labeller needs the column {name}, which these words lack. Give words that have it, or learn without.",
            name=name,
        )
    return text.words.columns[name]


def _keys(labels: Labels) -> Ints:
    keys, used = np.zeros(len(labels.values), np.int32), distinct(labels.codes)
    keys[used] = [text_key(labels.values[code]) for code in used.tolist()]
    return keys[labels.codes]


def _of_characters(word_keys: Ints, words: Pieces, characters: Pieces, own_keys: Ints) -> Ints:
    owners = words.at(characters.starts)
    places = (characters.starts == words.starts[owners]) + 2 * (characters.ends == words.ends[owners]).astype(np.int32)
    before, after = (np.append(np.roll(word_keys[:, FOLDED], shift), np.int32(0)) for shift in (1, -1))
    before[words.firsts] = after[words.firsts - 1] = 0
    neighbours = before[owners] + places, after[owners] + places
    return np.column_stack([word_keys[owners] * 4 + places[:, None], own_keys, places, *neighbours])
