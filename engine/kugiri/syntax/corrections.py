"""People's decisions on tags and trees, laid over any layer's.

A decision on a word has the word's span, and as its value a JSON list. That begins with the word's place among those
that share the span, as the words of a multiword token do. Then comes a tag or label; or a head's start (counted from
the word's), length and place; or nothing, for the root. A decision of the kind `tree` has a sentence's span, and
`[start, end, form, upos, xpos, head, deprel]` for each of its words. A decision applies wherever its words are.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from kugiri.arrays import Array, distinct, ranges
from kugiri.corpus.decisions import Decision, Kind
from kugiri.corpus.layer import Layer
from kugiri.corpus.tag_scores import CLASS
from kugiri.labels import Labels
from kugiri.syntax.trees import FIELDS, NO_HEAD, ROOT, Field, Tree, column_of

UNSPECIFIED = "dep"
"""The relation of a word that has ceased to be the root."""
LONGEST_LABEL = 100

_Word = tuple[int, int, int]
"""A word's start, its end, and its place among the words of that span."""


class Edit(NamedTuple):
    """A decision that has yet to be given its maker and its document."""

    start: int
    end: int
    kind: Kind
    value: str


def is_label(text: object) -> bool:
    return isinstance(text, str) and 0 < len(text) <= LONGEST_LABEL and text != "_" and text.isprintable()


def label_edit(tree: Tree, word: int, name: Field, label: str) -> Edit:
    start, end, place = _words(tree)[word]
    return Edit(start, end, name, _json([place, label]))


def head_edits(tree: Tree, word: int, head: int) -> list[Edit]:
    """Attach a word. If its new head hangs below it, the two change places, which is what keeps the tree a tree."""
    if head == ROOT and tree.heads[word] != ROOT and ROOT in tree.heads:
        word, head = tree.heads.index(ROOT), word
    if word not in _ancestors(tree.heads, head):
        return [_head_edit(tree, word, head)]
    edits = [_head_edit(tree, word, head)]
    if tree.heads[word] != NO_HEAD:
        edits.append(_head_edit(tree, head, tree.heads[word]))
    exchanged = (word, tree.deprels[head]), (head, tree.deprels[word])
    return edits + [label_edit(tree, each, "deprel", label) for each, label in exchanged if label]


def acceptance(tree: Tree) -> Edit:
    origin = tree.starts[0]
    spans = ([place - origin for place in edge] for edge in (tree.starts, tree.ends))
    rows = zip(*spans, tree.words, tree.upos, tree.xpos, tree.heads, tree.deprels, strict=True)
    return Edit(origin, tree.ends[-1], "tree", _json(list(rows)))


def accepted_tree(decision: Decision) -> Tree | None:
    """Return the sentence that a decision of the kind `tree` holds, unless it is damaged."""
    rows = _loaded(decision.value)
    if not rows or not all(_is_row(row, decision.end - decision.start, len(rows)) for row in rows):
        return None
    starts, ends, words, upos, xpos, heads, deprels = map(list, zip(*rows, strict=True))
    starts, ends = ([decision.start + offset for offset in edge] for edge in (starts, ends))
    return (
        Tree(starts, ends, words, upos, xpos, heads, deprels)
        if [starts, ends] == [sorted(starts), sorted(ends)]
        else None
    )


def corrected(tree: Tree, decisions: Iterable[Decision]) -> Tree:
    """Return a sentence under the decisions that touch it, oldest first. Decided heads always leave one tree."""
    words = _words(tree)
    numbers: dict[_Word | None, int] = {None: ROOT} | {word: number for number, word in enumerate(words)}
    cells = {name: list(tree.cells(name)) for name in FIELDS}
    arcs, decided, accepted = list[tuple[int, int]](), set[tuple[int, Field]](), False
    for decision in decisions:
        whole = accepted_tree(decision) if decision.kind == "tree" else None
        accepted |= whole is not None and _words(whole) == words
        for about, name, value in _said_of_all(whole) if whole else _said_of_one(decision):
            if about in numbers and name != "head":
                cells[name][numbers[about]] = value
                decided.add((numbers[about], name))
            elif about in numbers and value in numbers:
                arcs.append((numbers[about], numbers[value]))
    heads, held = _one_tree(tree.heads, arcs) if arcs else (tree.heads, [])
    decided.update((word, "head") for word in held)
    deprels, top = cells["deprel"], root_label(tree)
    for word, head in enumerate(heads):
        changed = head != tree.heads[word] or (word, "deprel") in decided
        if changed and head != NO_HEAD and (not deprels[word] or (head == ROOT) != (deprels[word] == top)):
            deprels[word] = top if head == ROOT else UNSPECIFIED
            decided.discard((word, "deprel"))
    return Tree(
        tree.starts, tree.ends, tree.words, cells["upos"], cells["xpos"], heads, deprels, frozenset(decided), accepted
    )


def is_one_tree(tree: Tree) -> bool:
    return _one_tree(tree.heads, [])[0] == tree.heads


def root_label(tree: Tree) -> str:
    """Return what a sentence's treebank calls the root's relation."""
    return (tree.deprels[tree.heads.index(ROOT)] if ROOT in tree.heads else "") or "root"


def touched(layer: Layer, decisions: Sequence[Decision]) -> list[int]:
    """Return the sentences that some decision overlaps."""
    starts, ends = layer.sentence_spans
    spans = np.array([(each.start, each.end) for each in decisions], np.int32).reshape(-1, 2).T
    return distinct(ranges(ends.searchsorted(spans[0], "right"), starts.searchsorted(spans[1]))).tolist()


def replaced(layer: Layer, trees: Mapping[int, Tree]) -> Layer:
    """Return the layer with some of its sentences' tags and trees replaced."""
    tokens, columns = _tokens(layer, trees), dict(layer.columns)
    for name in FIELDS:
        columns[name] = _put(column_of(layer, name), tokens, [c for tree in trees.values() for c in tree.cells(name)])
    if classes := columns.get(CLASS):  # It is exported in the place of XPOS, and follows where it is a copy of that.
        cells = zip(
            *(each.strings(tokens) for each in (classes, column_of(layer, "xpos"), columns["xpos"])), strict=True
        )
        columns[CLASS] = _put(classes, tokens, [new if own == old else own for own, old, new in cells])
    return replace(layer, columns=columns)


def decided_columns(layer: Layer, trees: Mapping[int, Tree]) -> dict[str, Labels]:
    """Return each field with only what people have decided in it."""
    tokens, nothing = _tokens(layer, trees), column_of(layer, "")

    def cells(name: Field) -> Iterator[str]:
        for tree in trees.values():
            yield from (cell * ((word, name) in tree.decided) for word, cell in enumerate(tree.cells(name)))

    return {name: _put(nothing, tokens, list(cells(name))) for name in FIELDS}


def _tokens(layer: Layer, sentences: Iterable[int]) -> Array:
    numbers = np.array(list(sentences), np.int64)
    return ranges(layer.sentences[numbers], layer.sentences[numbers + 1])


def _put(labels: Labels, rows: Array, cells: Sequence[str]) -> Labels:
    code_of = {value: code for code, value in enumerate(dict.fromkeys([*labels.values, *cells]))}
    codes = labels.codes.copy()
    codes[rows] = [code_of[cell] for cell in cells]
    return Labels(list(code_of), codes)


def _one_tree(given: Sequence[int], arcs: Sequence[tuple[int, int]]) -> tuple[list[int], list[int]]:
    """Return heads that hold as many of the arcs as can stand together, the latest first, and the words of those.

    Another word keeps its given head. Where that would close a cycle, it climbs to the nearest ancestor that does not.
    """
    heads = [NO_HEAD] * len(given)

    def attach(word: int, head: int) -> bool:
        fits = ROOT not in heads if head == ROOT else head != NO_HEAD and word not in _ancestors(heads, head)
        if fits:
            heads[word] = head
        return fits

    latest: dict[int, int] = {}
    for word, head in reversed(arcs):
        latest.setdefault(word, head)
    held = [word for word, head in latest.items() if attach(word, head)]
    loose = [word for word, head in enumerate(given) if heads[word] == NO_HEAD and not attach(word, head)]
    for word in loose:
        if not any(attach(word, head) for head in (*_ancestors(given, word), ROOT)):
            heads[word] = heads.index(ROOT)
    return heads, held


def _ancestors(heads: Sequence[int], word: int) -> Iterator[int]:
    """Yield a word and those above it. An imported tree may have a cycle, so the climb is bounded."""
    for _step in heads:
        if word < 0:
            return
        yield word
        word = heads[word]


def _words(tree: Tree) -> list[_Word]:
    words: list[_Word] = []
    for span in zip(tree.starts, tree.ends, strict=True):
        words.append((*span, words[-1][2] + 1 if words and words[-1][:2] == span else 0))
    return words


def _head_edit(tree: Tree, word: int, head: int) -> Edit:
    words = _words(tree)
    start, end, place = words[word]
    target = [] if head == ROOT else [words[head][0] - start, words[head][1] - words[head][0], words[head][2]]
    return Edit(start, end, "head", _json([place, *target]))


def _said_of_one(decision: Decision) -> Iterator[tuple[_Word, Field, Any]]:
    start, end = decision.start, decision.end
    match decision.kind, _loaded(decision.value):
        case "head", [int(place)]:
            yield (start, end, place), "head", None
        case "head", [int(place), int(offset), int(length), int(head_place)]:
            yield (start, end, place), "head", (start + offset, start + offset + length, head_place)
        case ("upos" | "xpos" | "deprel") as name, [int(place), label] if is_label(label):
            yield (start, end, place), name, label


def _said_of_all(tree: Tree) -> Iterator[tuple[_Word, Field, Any]]:
    words = _words(tree)
    for name in FIELDS:
        for word, head, cell in zip(words, tree.heads, tree.cells(name), strict=True):
            if cell:
                yield word, name, cell if name != "head" else None if head == ROOT else words[head]


def _is_row(row: object, length: int, count: int) -> bool:
    match row:
        case [int(start), int(end), str(form), str(upos), str(xpos), int(head), str(deprel)]:
            labelled = all(is_label(label) for label in (upos, xpos, deprel) if label)
            return 0 <= start <= end <= length and ROOT <= head < count and labelled and bool(form)
    return False


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _loaded(value: str) -> list[Any]:
    try:
        loaded = json.loads(value)
    except (ValueError, RecursionError):
        return []
    return loaded if isinstance(loaded, list) else []
