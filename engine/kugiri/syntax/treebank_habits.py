"""What a treebank does and a segmenter does not: it parts don't and del, keeps Mr. whole, and gives lemmas."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
import regex

from kugiri.arrays import Array, ranges
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.structures.key_table import number_keys
from kugiri.structures.span_table import number_spans
from kugiri.syntax.trees import column_of, forms_of

_SIGN = regex.compile(r"[\p{P}\p{S}]")
_RUN = regex.compile(r"([\p{P}\p{S}])\1+")
_WORDS_FOR_A_RULE = 3
_MOST_KEPT_WHOLE = 2000

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Habits:
    splits: Mapping[str, Sequence[str]]
    """The words of each token that is not cut as the rules below would cut it, by its `_key`."""
    beginnings: Sequence[str]
    endings: Sequence[str]
    """Clitics such as l' and 's, which are parted from any word."""
    lemmas: Mapping[str, str]
    """By a word's key and its universal tag, with a tab between."""

    @classmethod
    def of(cls, corpus: Corpus, gold: Layer, cut: Layer) -> Self:
        """Learn from how a treebank's words differ from a segmenter's `cut` of the same text."""
        forms = list(map(_key, forms_of(corpus, gold, slice(None))))
        firsts, stops = gold.starts.searchsorted(cut.starts), gold.starts.searchsorted(cut.ends)
        agrees = (gold.starts.take(firsts, mode="clip") == cut.starts) & (gold.ends[stops - 1] == cut.ends)
        tokens = map(_key, corpus.extract_all(cut.starts[agrees], cut.ends[agrees]))
        readings = (tuple(forms[a:b]) for a, b in zip(firsts[agrees].tolist(), stops[agrees].tolist(), strict=True))
        usual = _commonest(zip(tokens, readings, strict=True))
        rules = cls({}, _clitics(usual, 0), _clitics(usual, -1), {})
        splits = {
            token: list(words) if words[1:] else [token]
            for token, words in usual.items()
            if rules._words(token) != (list(words) if words[1:] else [token])
        }
        tags, lemmas = (column_of(gold, name).strings() for name in ("upos", "lemma"))
        pairs = ((f"{form}\t{tag}", lemma) for form, tag, lemma in zip(forms, tags, lemmas, strict=True) if lemma)
        return replace(rules, splits=splits, lemmas=_commonest(pairs))

    def split(self, corpus: Corpus, words: Layer, monitor: Monitor) -> Layer:
        """Part a segmenter's words. Those that do not spell their token, as de and el, share its span."""
        numbers, firsts = number_spans(corpus.symbols, words.starts, words.ends, monitor)
        spans, forms, bounds = list[tuple[int, int]](), list[str](), [0]
        for token in corpus.extract_all(words.starts[firsts], words.ends[firsts]):
            monitor.check()
            parts, end = self._words(key := _key(token)), 0
            if "".join(parts) == key and len(key) == len(token):
                spans += [(end, end := end + len(part)) for part in parts]
                forms += [""] * len(parts)
            else:
                spans += [(0, len(token))] * len(parts)
                forms += [parts[0].capitalize() if token[0].isupper() else parts[0], *parts[1:]] if parts[1:] else [""]
            bounds.append(len(spans))
        lows, highs = np.array(bounds[:-1], np.int32)[numbers], np.array(bounds[1:], np.int32)[numbers]
        pieces, before = ranges(lows, highs), np.cumsum(np.append(0, highs - lows))
        opens = np.zeros(len(pieces), np.int32)
        opens[before[1:-1]] = 1
        origins, offsets = words.starts[np.cumsum(opens, dtype=np.int32)], np.array(spans, np.int32).reshape(-1, 2).T
        columns = {"form": Labels.of(forms).take(pieces)} if any(forms) else {}
        starts, ends = (origins + each[pieces] for each in offsets)
        return Layer(starts, ends, before[words.sentences].astype(np.int32), columns)

    def lemmas_of(self, corpus: Corpus, layer: Layer, monitor: Monitor) -> Labels:
        """Return the usual lemma of each tagged word that the treebank has."""
        spellings = number_spans(corpus.symbols, layer.starts, layer.ends, monitor.part(0, 0.5))[0]
        forms, tags = column_of(layer, "form"), column_of(layer, "upos")

        def keys(start: int, stop: int) -> Array:
            words = spellings[start:stop].astype(np.int64) * len(forms.values) + forms.codes[start:stop]
            return words * len(tags.values) + tags.codes[start:stop]

        numbers, firsts = number_keys(keys, len(layer), monitor.part(0.5, 1))
        pairs = zip(forms_of(corpus, layer, firsts), tags.strings(firsts), strict=True)
        return Labels.of(self.lemmas.get(f"{_key(form)}\t{tag}", "") for form, tag in pairs).take(numbers)

    def _words(self, key: str) -> list[str]:
        if key in self.splits:
            return list(self.splits[key])
        if key.isalnum():
            return [key]
        before = next((each for each in self.beginnings if key.startswith(each) and key != each), "")
        rest = key[len(before) :]
        after = next((each for each in self.endings if rest.endswith(each) and rest != each), "")
        return list(filter(None, [before, rest[: len(rest) - len(after)], after]))


def kept_whole(corpus: Corpus, gold: Layer) -> list[str]:
    """Return the strings with punctuation in them, such as Mr. and e-mail, that are one word more often than not."""
    text, words = corpus.extract(0, len(corpus.symbols)), gold.surface
    counts = Counter(corpus.extract_all(gold.starts[words], gold.ends[words]))
    runs = Counter(run[0] for run in _RUN.finditer(text))
    signed = [
        word for word, count in counts.most_common() if word[1:] and (count > 1 or word in runs) and _SIGN.search(word)
    ]
    return [w for w in signed[:_MOST_KEPT_WHOLE] if 2 * counts[w] > (runs.get(w) or text.count(w)) and " " not in w]


def _key(word: str) -> str:
    return word.lower().replace("’", "'")


def _commonest(pairs: Iterable[tuple[str, _Value]]) -> dict[str, _Value]:
    counts: defaultdict[str, Counter[_Value]] = defaultdict(Counter)
    for key, value in pairs:
        counts[key][value] += 1
    return {key: values.most_common(1)[0][0] for key, values in counts.items()}


def _clitics(usual: Mapping[str, Sequence[str]], side: int) -> list[str]:
    """Return the words with a sign that are parted from most tokens which have them at one side, longest first."""
    parted = Counter(words[side] for token, words in usual.items() if words[1:] and "".join(words) == token)
    signed = [token for token in usual if not token.isalnum()]
    has = str.endswith if side else str.startswith
    clitics = [
        clitic
        for clitic, count in parted.items()
        if count >= _WORDS_FOR_A_RULE and not clitic.isalnum() and 2 * count > sum(has(t, clitic) for t in signed)
    ]
    return sorted(clitics, key=len, reverse=True)
