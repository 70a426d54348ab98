"""Teams with no server: handing out packets, merging them back, agreement and adjudication."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Mask
from kugiri.corpus.decisions import MERGE, UNDO, Step
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.project.review_settings import FIRST, GUIDELINES, HANDED_OUT, SET_ASIDE, TAGS
from kugiri.review import adjudication
from kugiri.review.adjudication import Disagreement
from kugiri.review.agreement import PairAgreement, pair_agreement
from kugiri.review.edits import as_decisions
from kugiri.review.packets import Packet, deal
from kugiri.table import Column, Table, number_column, text_column
from kugiri.workspace.documents import AnyPath
from kugiri.workspace.packets import EXTENSION, is_packet, open_packet, read_packet, save_packet, write_packet
from kugiri.workspace.review import Review
from kugiri.workspace.workspace import checked_name

__all__ = [
    "EXTENSION",
    "Adjudication",
    "Disagreement",
    "HandedOut",
    "Merged",
    "PairAgreement",
    "agreement",
    "hand_out",
    "handed_out_table",
    "is_packet",
    "merge",
    "merged_table",
    "open_packet",
    "save_packet",
    "undo_merge",
]


class HandedOut(NamedTuple):
    annotator: str
    path: Path
    own: int
    common: int
    """Sentences."""


class Merged(NamedTuple):
    annotator: str
    path: Path
    steps: int
    """Those that the project did not have yet."""


def hand_out(
    review: Review,
    annotators: Sequence[str],
    folder: AnyPath,
    *,
    common: int = 50,
    share: int = 0,
    seed: int = 1,
    selected: Mask | None = None,
    monitor: Monitor | None = None,
) -> list[HandedOut]:
    """Write NAME.packet into a folder for each annotator, from the selected sentences that are not yet reviewed.

    All get the same `common` random sentences. The rest is dealt out, `share` to each or with 0 all of it, and so
    are the set-aside sentences.
    """
    monitor, generator = monitor or Monitor(), np.random.default_rng(seed)
    paths = _packet_paths(annotators, Path(folder))
    selected = review.workspace.selected if selected is None else selected
    waiting = ~review.reviewed() & selected[review.sentences.documents]
    sample = review.sample[waiting[review.sample]]
    waiting[sample] = False
    for_all = generator.permutation(np.flatnonzero(waiting))[:common]
    waiting[for_all] = False
    shares = deal(np.flatnonzero(waiting), len(paths), share, generator)
    shares = [np.append(own, sample[number :: len(paths)]) for number, own in enumerate(shares)]
    if not len(for_all) and not all(map(len, shares)):
        raise InputError("Too few sentences are left to review to give some to each of {count}.", count=len(paths))
    packets = [_packet(review, name, own, for_all) for name, own in zip(paths, shares, strict=True)]
    monitor.progress(0.5)
    review.journal.remember(HANDED_OUT, review.journal.recall(HANDED_OUT, []) + [packet.name for packet in packets])
    for packet in packets:
        write_packet(packet, paths[packet.annotator])
    return [HandedOut(name, paths[name], len(own), len(for_all)) for name, own in zip(paths, shares, strict=True)]


def merge(review: Review, paths: Iterable[AnyPath], monitor: Monitor | None = None) -> list[Merged]:
    """Take in what is new in some packets, as one step that can be undone. If one is refused, all are."""
    monitor, ledger = monitor or Monitor(), review.journal.ledger
    step, new, report = Step.new(review.annotator, MERGE), dict[str, Step](), []
    for path in map(Path, paths):
        monitor.check()
        packet, before = read_packet(path), len(new)
        _check_text(review, packet, path)
        for each in packet.steps_for(packet.homes, packet.annotator):
            if not ledger.has(each):
                new.setdefault(each.name, each._replace(merge=step.name))
        report.append(Merged(packet.annotator, path, len(new) - before))
    monitor.check()
    if new:
        review.append([step, *new.values()])
    return report


def handed_out_table(packets: Sequence[HandedOut]) -> Table:
    """Return `annotator file own common`."""
    own = number_column("own", _("Own sentences"), np.array([each.own for each in packets]))
    common = number_column("common", _("Common sentences"), np.array([each.common for each in packets]))
    return Table.of([*_packet_columns(packets), own, common], len(packets))


def merged_table(packets: Sequence[Merged]) -> Table:
    """Return `annotator file steps`."""
    steps = number_column("steps", _("New steps"), np.array([each.steps for each in packets]))
    return Table.of([*_packet_columns(packets), steps], len(packets))


def undo_merge(review: Review) -> None:
    """Take back the last merge, whoever made it and whatever was decided since. Rulings stay."""
    if not (last := review.journal.ledger.last_merge()):
        raise InputError("There is no merge to undo.")
    review.append([Step.new(review.annotator, UNDO, target=last.name)])


def agreement(review: Review, first: str, second: str) -> PairAgreement:
    """Compare the own decisions of two of `review.annotators()`. Rulings are no part of either."""
    _check_pair(review, first, second)
    return pair_agreement(review.journal.ledger, review.sentences, first, second)


class Adjudication:
    """The lead's rulings between two annotators. What they agree on is in the result already."""

    def __init__(self, review: Review, first: str, second: str) -> None:
        _check_pair(review, first, second)
        self.review, self.first, self.second = review, first, second

    def disagreements(self, monitor: Monitor | None = None) -> list[Disagreement]:
        """Return them all in text order, the settled ones included. This reads the whole corpus."""
        monitor, review, found = monitor or Monitor(), self.review, []
        numbers = adjudication.disputed_sentences(review.journal.ledger, review.sentences, self.first, self.second)
        for done, number in enumerate(numbers):
            monitor.progress(done / len(numbers))
            found += self.within(number)
        return found

    def within(self, sentence: int) -> list[Disagreement]:
        """Return those of one sentence, as they stand now."""
        ledger, sentences = self.review.journal.ledger, self.review.sentences
        return list(adjudication.disagreements_in(ledger, sentences, sentence, self.first, self.second))

    def take(self, disagreement: Disagreement, who: str) -> Disagreement:
        """Rule for the reading of `first` or `second`, as one step. Return the place as it then stands."""
        if who not in (self.first, self.second):
            raise InputError("Take the reading of {first} or of {second}.", first=self.first, second=self.second)
        review, ledger = self.review, self.review.journal.ledger
        origin = review.sentences.span(disagreement.sentence)[0]
        edits = adjudication.taking(ledger, origin + disagreement.start, origin + disagreement.end, who)
        review.record("take", as_decisions(ledger, review.annotator, "ruling", 0, edits), seen=False)
        return next(
            (now for now in self.within(disagreement.sentence) if now.start == disagreement.start), disagreement
        )

    def table(self, monitor: Monitor | None = None) -> Table:
        """Return `document offset first second result settled`."""
        found, sentences = self.disagreements(monitor), self.review.sentences
        places = np.array(sentences.stored(np.array([each.sentence for each in found], int)), int).reshape(-1, 2)
        columns = [
            number_column("document", _("Document"), places[:, 0]),
            number_column("offset", _("Offset"), places[:, 1] + np.array([each.start for each in found], int)),
            text_column("first", self.first, [each.first for each in found]),
            text_column("second", self.second, [each.second for each in found]),
            text_column("result", _("Result"), [each.result for each in found]),
            number_column("settled", _("Settled"), np.array([each.settled for each in found], int)),
        ]
        return Table.of(columns, len(found))


def _packet_columns(packets: Sequence[HandedOut | Merged]) -> list[Column]:
    return [
        text_column("annotator", _("Annotator"), [each.annotator for each in packets]),
        text_column("file", _("File"), [str(each.path) for each in packets]),
    ]


def _packet_paths(annotators: Sequence[str], folder: Path) -> dict[str, Path]:
    names = list(map(checked_name, annotators))
    paths = {name: folder / (re.sub(r'[\0-\x1f\\/:*?"<>|]|^\.', "_", name) + EXTENSION) for name in names}
    if not names or len({path.name.casefold() for path in paths.values()}) < len(names):
        raise InputError("Name at least one annotator, and give each a different name.")
    if there := next(filter(Path.exists, paths.values()), None):
        raise InputError("{file} exists, and may hold someone's work. Choose another folder.", file=there)
    try:
        folder.mkdir(exist_ok=True)
    except OSError:
        raise InputError("The folder {folder} cannot be made. Choose another place.", folder=folder) from None
    return paths


def _packet(review: Review, annotator: str, own: Array, for_all: Array) -> Packet:
    chosen = np.union1d(own, for_all)
    packet = Packet.of(annotator, review.sentences, chosen, review.suggested, review.shown)

    def places(sentences: Array) -> list[tuple[int, int]]:
        return [packet.places[line] for line in np.flatnonzero(np.isin(chosen, sentences)).tolist()]

    settings = {
        TAGS: review.tags,
        GUIDELINES: review.guidelines,
        FIRST: places(for_all),
        SET_ASIDE: places(review.sample),
    }
    return replace(packet, settings=settings)


def _check_text(review: Review, packet: Packet, path: Path) -> None:
    """A document that a reload has set aside since this project handed the packet out is no reason to refuse it."""
    ledger, is_ours = review.journal.ledger, packet.name in review.journal.recall(HANDED_OUT, [])
    for (document, offset), line in zip(packet.homes, packet.lines, strict=True):
        origin, length = ledger.extent(document)
        start, end = origin + offset, origin + offset + len(line)
        if not (is_ours if length < 0 else end <= origin + length and ledger.corpus.extract(start, end) == line):
            raise InputError(
                "{file} is for another text: this project lacks “{text}”. Merge it into the project it came from.",
                file=path,
                text=line[:20],
            )


def _check_pair(review: Review, first: str, second: str) -> None:
    names = review.annotators()
    if len(names) < 2:
        raise InputError("This takes two annotators' work. Merge their packets, or import their files, first.")
    if first == second or not {first, second} <= set(names):
        raise InputError("Choose two different annotators from {names}.", names=", ".join(names))
