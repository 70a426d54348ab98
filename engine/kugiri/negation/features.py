"""What the learners know of a possible cue, and of a word beside a cue. Nothing here knows a language."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, distinct
from kugiri.learning.exchange import cluster
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor
from kugiri.negation.cues import Cues
from kugiri.negation.scopes import Chains
from kugiri.negation.trees import Trees
from kugiri.negation.words import Context, Words, among, joint, symbols

Features = dict[str, Array]

_COMMON = 150
_RARE = 3
_CLASSES = 32
_BEGINNING = 5
_DISTANCES = np.array([2, 3, 4, 5, 7, 10, 15, 22])


class Lexicon(NamedTuple):
    """Ascending symbols of the training text's words."""

    known: Ints
    beginnings: Ints
    common: Ints
    classed: Ints
    """The words that are not rare, and the spellings of those that are."""
    classes: Ints
    """The class that each of those has learned from its neighbours."""

    @classmethod
    def of(cls, words: Words, monitor: Monitor) -> Self:
        forms, counts = words.forms.values, np.bincount(words.forms.codes, minlength=len(words.forms.values))
        common = [forms[code] for code in np.argsort(-counts, kind="stable")[:_COMMON] if counts[code] > 1]
        beginnings = distinct(symbols(form[:_BEGINNING] for form in forms))
        lists = distinct(symbols(forms)), beginnings, distinct(symbols(common))
        if words.tag is not None:
            return cls(*lists, *np.empty((2, 0), np.int32))
        named = np.where(counts[words.forms.codes] >= _RARE, words.form, words.spelling)
        classed, firsts, numbers = np.unique(named, return_index=True, return_inverse=True)
        spellings = np.unique(words.spelling[firsts], return_inverse=True)[1].astype(np.int32)[:, None]
        sentences = Sequences(numbers.astype(np.int32), words.layer.sentences)
        return cls(*lists, classed, cluster(sentences, spellings, _CLASSES, np.random.default_rng(1), monitor))

    def traits(self, words: Words) -> Features:
        """Return each word at three grains: itself; its kind, which is its spelling unless it is common; its tag."""
        kinds = np.where(among(words.form, self.common) | words.punctuation, words.form, words.spelling)
        tags = words.tag
        if tags is None:
            named = np.where(among(words.form, self.classed), words.form, words.spelling)
            tags = np.where(
                among(named, self.classed), self.classes.take(self.classed.searchsorted(named), mode="clip"), _CLASSES
            )
        return {"word": words.lemma, "kind": kinds, "tag": tags}


def selected(features: Features, templates: Sequence[str]) -> Ints:
    """Return a column for each template, which names features to combine. Each side of a cue has its own symbols."""
    sides = features.get("side", np.zeros(len(features["cue"]), np.int32))
    return np.column_stack([joint(sides, *map(features.__getitem__, names.split())) for names in templates])


def word_cue_features(words: Words, traits: Features, cues: Cues) -> Features:
    first, last = cues.tokens[:, 0], cues.tokens[:, -1]
    at = Context(words, first)
    features: Features = {
        "cue": cues.patterns,
        "width": _DISTANCES.searchsorted(last - first),
        "shape": words.shapes[first],
    }
    for name, trait in traits.items():
        features |= {f"{name}{step:+}": at(trait, (first if step < 0 else last) + step) for step in (-2, -1, 1, 2)}
    return features | {"tag": traits["tag"][first]}


def affix_features(words: Words, lexicon: Lexicon, cues: Cues) -> Features:
    tokens = cues.tokens[:, 0]
    # Each word is looked at once for each of its affixes, however often it occurs.
    keys = cues.patterns.astype(np.int64) << 32 | words.forms.codes[tokens]
    _keys, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    forms, affixes = words.forms.strings(tokens[firsts]), cues.affixes[firsts].tolist()
    stems = [form[:start] or form[end:] for form, (start, end) in zip(forms, affixes, strict=True)]
    by_word = {
        "word": symbols(forms),
        "known_stem": among(symbols(stems), lexicon.known),
        "known_beginning": among(symbols(stem[:_BEGINNING] for stem in stems), lexicon.beginnings),
        "length": _DISTANCES.searchsorted(np.array(list(map(len, stems)), int), "right"),
        **{f"stem{size}": symbols(stem[:size] for stem in stems) for size in (1, 2, 3, 5)},
        **{f"ending{size}": symbols(form[-size:] for form in forms) for size in (2, 3, 4)},
    }
    features = {name: values[numbers] for name, values in by_word.items()}
    features |= {"cue": cues.patterns, "shape": words.shapes[tokens]}
    return features | ({} if words.tag is None else {"tag": words.tag[tokens]})


def scope_features(words: Words, traits: Features, trees: Trees | None, cues: Cues, chains: Chains) -> Features:
    """A step of +1 is away from the cue, and one of -1 towards it. Around the cue, steps run as the text does."""
    tokens, sides, at = chains.tokens, chains.sides, Context(words, chains.tokens)
    first, last, signs = cues.tokens[chains.cues, 0], cues.first_run_ends[chains.cues], words.punctuation[tokens]
    next_sign, kinds = chains.next_ahead(signs), traits["kind"]
    features = {
        "side": sides,
        "cue": cues.patterns[chains.cues],
        "affix": cues.is_affix[chains.cues],
        "distance": _DISTANCES.searchsorted(chains.distances, "right"),
        "in_cue": chains.in_cue(cues) + 2 * (tokens < cues.tokens[chains.cues, -1]),
        "signs": np.minimum(chains.passed(signs), 3),
        "last_sign": at(words.form, chains.last_passed(signs)),
        "next_sign": at(words.form, next_sign),
        "to_sign": np.where(next_sign < 0, -1, _DISTANCES.searchsorted(np.abs(next_sign - tokens), "right")),
        "after_sign": at(kinds, np.where(next_sign < 0, -1, next_sign + sides)),
        "brackets": (chains.passed(opens := _brackets(words, tokens) * sides) + np.minimum(opens, 0)).clip(-1, 1),
        "shape": words.shapes[tokens],
        "echo": (at(kinds, tokens + sides) == at(kinds, last + 1)) + 2 * _is_alike(at, words.shapes, tokens),
    }
    for name, trait in traits.items():
        features |= {f"{name}{step:+}": at(trait, tokens + step * sides) for step in range(-2, 4)}
        features |= {f"cue_{name}{step:+}": at(trait, (first if step < 0 else last) + step) for step in (-2, -1, 1, 2)}
    features["cue_tag"] = traits["tag"][first]
    return features | (_tree_features(words, trees, first, chains) if trees else {})


def _is_alike(at: Context, shapes: Ints, tokens: Ints) -> Array:
    return at(shapes, tokens - 1) == at(shapes, tokens + 1)


def _brackets(words: Words, tokens: Ints) -> Array:
    """Return 1 for each token that opens a bracket, and -1 for one that closes it."""
    codes = words.forms.codes[tokens]
    used = distinct(codes[words.punctuation[tokens]])
    opens = np.zeros(len(words.forms.values), np.int32)
    opens[used] = [{"Ps": 1, "Pe": -1}.get(unicodedata.category(words.forms.values[code][0]), 0) for code in used]
    return opens[codes]


def _tree_features(words: Words, trees: Trees, cue_tokens: Ints, chains: Chains) -> Features:
    tokens, labels = chains.tokens, trees.labels
    from_cue, from_last = trees.meet(cue_tokens, tokens), trees.meet(tokens - chains.sides, tokens)
    branch, opened = from_cue.branches[1], from_last.branches[1]
    return {
        "top": labels[from_cue.top],
        "cue_branch": labels[from_cue.branches[0]],
        "branch": labels[branch],
        "branch_word": words.form.take(trees.firsts[branch], mode="clip"),
        "ups": np.minimum(from_cue.steps[0], 6),
        "downs": np.minimum(from_cue.steps[1], 4),
        "up_path": from_cue.paths[0],
        "down_path": from_cue.paths[1],
        "enters": np.where(chains.sides > 0, trees.firsts[branch], trees.lasts[branch]) == tokens,
        "parent": labels[trees.parents[tokens]],
        "cue_parent": labels[trees.parents[cue_tokens]],
        "joint": labels[from_last.top],
        "closed": labels[from_last.branches[0]],
        "opened": labels[opened],
        "following": labels[trees.meet(tokens, (tokens + chains.sides).clip(0, len(words.layer) - 1)).branches[1]],
    }
