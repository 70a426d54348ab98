"""Negation with nothing learned: the user's own cues, each of which negates as far as the end of its clause."""

from collections.abc import Iterable

import numpy as np
import regex

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.plain_words import ALONE, plain_words
from kugiri.corpus.spans import Spans
from kugiri.errors import InputError
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.negation.cues import INFIX, LONGEST, PREFIX, SUFFIX, WHOLE, Pattern, clitic_cutter, occurrences
from kugiri.negation.scopes import Chains, negation_spans_of
from kugiri.negation.settings import KIND, SIDES
from kugiri.negation.words import Words

LISTED = "listed"
MOST_LISTED = 1000

_LISTS = ("cues", "exceptions", "stops")
_CLAUSE_END = regex.compile(r"[\p{Terminal_Punctuation}\p{Ps}\p{Pe}\p{Pd}…]")
_PLACES = {(False, False): WHOLE, (False, True): PREFIX, (True, False): SUFFIX, (True, True): INFIX}


def negation_from_cues(
    cues: Iterable[str], *, side: str = "after", exceptions: Iterable[str] = (), stops: Iterable[str] = ()
) -> Model:
    """Return a model in which each cue negates the words on one `side`, up to punctuation or one of the `stops`.

    `un*` and `*less` are affixes, which negate their own word. A cue that lies in one of the `exceptions` is none.
    """
    lists = [[each] if isinstance(each, str) else each for each in (cues, exceptions, stops)]
    listed = {
        name: list(dict.fromkeys(filter(None, map(str.strip, each)))) for name, each in zip(_LISTS, lists, strict=True)
    }
    if not listed["cues"]:
        raise InputError("List at least one cue, such as “not”.")
    if sum(map(len, listed.values())) > MOST_LISTED:
        raise InputError("Kugiri takes at most {limit} cues, exceptions and stops in all.", limit=f"{MOST_LISTED:,}")
    if side not in SIDES:
        raise InputError(
            "The setting {name} is one of {choices}, not {value}.", name="side", choices=", ".join(SIDES), value=side
        )
    part = Model(LISTED, {**listed, "side": side}, {})
    ListedDetector(part)
    return Model.of_parts(KIND, [part])


class ListedDetector:
    def __init__(self, model: Model) -> None:
        self._cues, self._exceptions, self._stops = (list(map(_pattern, model.details[name])) for name in _LISTS)
        self._other_side = {"after": -1, "before": 1, "both": 0}[model.details["side"]]

    def __call__(self, words: Words, monitor: Monitor) -> list[Spans]:
        words = words.cut(clitic_cutter([*self._cues, *self._exceptions], {}))
        excepted, cues = np.zeros(len(words.layer), bool), occurrences(words, self._cues)
        excepted[occurrences(words, self._exceptions).tokens] = True
        cues = cues.take(np.flatnonzero(~excepted[cues.tokens].all(1))).longest()
        ends = np.array([bool(_CLAUSE_END.match(form)) for form in words.forms.values], bool)[words.forms.codes]
        ends[occurrences(words, self._stops).tokens] = True
        chains = Chains.of(words, cues)
        reached = ~ends[chains.tokens] & (chains.passed(ends[chains.tokens]) == 0)
        inside = reached & (chains.sides != self._other_side) & ~cues.is_affix[chains.cues]
        return [negation_spans_of(words, cues, chains, inside, covers_cue=False)]


def _pattern(text: str) -> Pattern:
    place, corpus = _PLACES[text[0] in "*＊", text[-1] in "*＊"], Corpus.from_texts([text.strip("*＊")])
    forms = Words.of(corpus, plain_words(corpus, corpus.starts[:1], corpus.lengths)).forms.strings()
    if not 0 < len(forms) <= LONGEST:
        raise InputError(
            "“{text}” cannot be listed. Give from 1 to {limit} words, or letters of a script without spaces.",
            text=text[:40],
            limit=LONGEST,
        )
    # Where each letter is a word, no word has an affix, and the star adds nothing.
    return Pattern(tuple(forms), WHOLE if len(forms) > 1 or regex.match(ALONE, forms[0], regex.V1) else place)
