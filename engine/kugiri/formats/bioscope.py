"""The XML of the BioScope corpus (Vincze et al. 2008).

In a `sentence`, each `cue` names by `ref` the `xcope` that is its scope, and lies inside it. Those of negation get the
labels `cue` and `scope`, and those of another type get it in front: `speculation cue`.
"""

import re
from collections.abc import Iterator

import numpy as np

from kugiri.corpus.carried_spans import with_spans
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.documents import Documents
from kugiri.corpus.plain_words import plain_words
from kugiri.corpus.spans import Spans
from kugiri.errors import InputError
from kugiri.formats.open_file import OpenFile
from kugiri.formats.xml_tree import Element, parse_xml
from kugiri.labels import Labels

OPENING = re.compile(r"\s*<.*?<(?:DocumentSet|DocumentPart|xcope)\b", re.DOTALL)
"""How such a file begins."""

_ON_ONE_LINE = str.maketrans("\n\t", "  ")


def read_bioscope(file: OpenFile) -> Documents:
    root = parse_xml(file)
    documents: list[list[str]] = []
    names: list[str] = []
    spans: list[tuple[int, int, int]] = []
    labels: list[str] = []
    bounds = [0]
    for document in list(root.iter("Document")) or [root]:
        file.monitor.check()
        for place, sentence in enumerate(document.iter("sentence")):
            if not place or file.settings.split == "line":
                documents.append([])
                names.append(document.findtext("DocID", "").strip())
            documents[-1].append("".join(sentence.itertext()).translate(_ON_ONE_LINE))
            origin, groups = bounds[-1], len(spans)
            for start, end, group, label in _marked(sentence, file):
                spans.append((origin + start, origin + end, groups + group))
                labels.append(label)
            bounds.append(origin + len(documents[-1][-1]) + 1)
    if not documents:
        raise InputError("{file} has no <sentence>, as BioScope's files do. Set another format.", file=file.name)
    texts, edges = list(map("\n".join, documents)), np.array(bounds)
    words = plain_words(Corpus.from_texts(texts), edges[:-1], edges[1:] - 1)
    starts, ends, groups_of = np.array(spans, np.int32).reshape(-1, 3).T
    marked = with_spans(words, Spans.of(starts, ends, Labels.of(labels), groups_of))
    return Documents(texts, {"id": Labels.of(names)} if any(names) else {}, marked)


def _marked(sentence: Element, file: OpenFile) -> Iterator[tuple[int, int, int, str]]:
    """Yield the start, end, group and label of each cue of a sentence, and once of each cue's scope."""
    places = {element: place for element, *place in _placed(sentence, 0)}
    scopes = {scope.get("id"): scope for scope in sentence.iter("xcope")}
    groups: dict[str, int] = {}
    for cue in sentence.iter("cue"):
        if (name := cue.get("ref")) not in scopes:
            raise InputError(
                "In {file}, the cue at line {line} names no scope of its sentence. Mend its “ref”.",
                file=file.name,
                line=cue.sourceline,
            )
        kind = cue.get("type", "negation")
        parts = {"cue": cue} if name in groups else {"cue": cue, "scope": scopes[name]}
        group = groups.setdefault(name, len(groups))
        for part, element in parts.items():
            start, end = places[element]
            if end > start:
                yield start, end, group, part if kind == "negation" else f"{kind} {part}"


def _placed(element: Element, start: int) -> list[tuple[Element, int, int]]:
    """Return an element and those inside it, itself last, with where their text begins and ends, less its spaces."""
    text, placed, end = "".join(element.itertext()), [], start + len(element.text or "")
    for child in element:
        placed += _placed(child, end)
        end += len("".join(child.itertext())) + len(child.tail or "")
    return [*placed, (element, end - len(text.lstrip()), start + len(text.rstrip()))]
