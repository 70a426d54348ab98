"""Finds a bare word: as a group of that name, or else as a lemma of the layer, or else as a string."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from kugiri.codes.findings import CannotRun, Found, Status, some
from kugiri.codes.layer_words import LayerWords
from kugiri.codes.strings import Counts, Strings
from kugiri.codes.syntax import Word
from kugiri.corpus.filters import spellings
from kugiri.corpus.hits import Hits
from kugiri.lexicon.groups import WordGroup
from kugiri.messages import _, ngettext
from kugiri.monitor import Monitor

_RUNS_SHOWN = 3


class WordFinder:
    def __init__(self, strings: Strings, layer: LayerWords | None, groups: Mapping[str, WordGroup]) -> None:
        self.strings, self.layer, self._groups = strings, layer, groups

    def find(self, word: Word, monitor: Monitor) -> Found:
        if (word.tag or word.inflection) and not self.layer:
            message = _("{label} is a dictionary's label, and there is no layer of words to have it.")
            raise CannotRun(message.format(label=word.tag or word.inflection))
        if not word.surface and (names := spellings(word.lemma, self._groups)):
            return self._group(self._groups[names[0]], word, monitor)
        return self._lemma(word) or self._string(word)

    def _group(self, group: WordGroup, word: Word, monitor: Monitor) -> Found:
        index, members = self.strings.index, {}
        for text in group.words:
            monitor.check()
            member = replace(word, lemma=text)
            lemma = self._lemma(member)
            if group.spellings:  # The user has listed the forms, so each counts as it is written too.
                members[text] = Found(Hits.joined(index, [self._written(member), *([lemma.hits] if lemma else [])]))
            else:
                members[text] = lemma or self._string(member)
        counts = sorted(((text, len(found.hits)) for text, found in members.items()), key=lambda each: -each[1])
        found = Found(Hits.joined(index, [found.hits for found in members.values()]))
        found = found.noting(_("The group {name}: {words}.").format(name=group.name, words=_counted(counts)))
        if absent := [text for text, count in counts if not count]:
            found = found.noting(_("Absent from it: {words}.").format(words=some(absent)))
        if doubted := [text for text, member in members.items() if member.status is Status.APPROXIMATE]:
            message = _("These are matched as strings, and have other forms or lie in longer words: {words}.")
            found = found.doubting(message.format(words=some(doubted)))
        return found

    def _lemma(self, word: Word) -> Found | None:
        if not self.layer or not len(tokens := self.layer.with_lemma(word.lemma)):
            return None
        hits = self.layer.hits(tokens[self.layer.labelled(tokens, word)]).in_documents(self.strings.selected)
        if word.surface:
            written = self.strings.anywhere(word.surface)
            places = written.starts.searchsorted(hits.starts)
            starts, ends = (np.append(edges, -1)[places] for edges in (written.starts, written.ends))
            hits = hits.where((starts == hits.starts) & (ends == hits.ends))
        found = Found(hits).noting(_("Matched as a lemma of the layer."))
        return found.doubting(_("The layer leaves out some documents.")) if self.layer.is_partial else found

    def _written(self, word: Word) -> Hits:
        hits = self.strings.whole(word.surface or word.lemma)
        if self.layer and (word.tag or word.inflection):
            tokens = self.layer.holding(hits.starts)
            hits = hits.where(tokens >= 0).where(self.layer.labelled(tokens[tokens >= 0], word))
        return hits

    def _string(self, word: Word) -> Found:
        hits = self._written(word)
        found = Found(hits)
        if word.surface:
            message = _("With no such lemma to go by, this is every {surface}, whichever word it is a form of.")
            return found.doubting(message.format(surface=word.surface))
        if self.layer and self.layer.has_lemmas and len(hits):
            found = found.doubting(_("No word of the layer has this lemma, so it is matched as a string."))
        if forms := self.strings.forms(word.lemma):
            message = _("Only this form is matched. The text also has {forms}: confirm those that are the same word.")
            found = found.doubting(message.format(forms=_counted(forms)))
        if len(embedded := self.strings.embedded(hits)):
            message = ngettext(
                "{count:,} hit may be part of a longer word: {runs}.",
                "{count:,} hits may be parts of longer words: {runs}.",
                len(embedded),
            )
            runs = some(self.strings.runs_around(embedded), _RUNS_SHOWN)
            found = found.doubting(message.format(count=len(embedded), runs=runs))
        if not len(hits):
            return self._explaining_absence(found, word.lemma)
        return found if found.reasons else found.noting(_("Matched as written. No other form was seen."))

    def _explaining_absence(self, found: Found, text: str) -> Found:
        if len(inside := self.strings.anywhere(text)) and not len(self.strings.whole(text)):
            message = _("It occurs only inside words, such as {runs}. To find those, write '{text}'.")
            return found.noting(message.format(runs=some(self.strings.runs_around(inside), _RUNS_SHOWN), text=text))
        if re.search(r".[,、，・;].", text):
            return found.noting(_("If these are several words, join them with “or”."))
        if re.search(r"[-*/]\d+$", text):
            return found.noting(_("If this is arithmetic, put a space on each side of the sign."))
        return found


def _counted(counts: Counts) -> str:
    return some(f"{text} {count:,}" for text, count in counts)
