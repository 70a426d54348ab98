"""Tells which of the files being imported a project has already."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from kugiri.corpus.documents import Documents
from kugiri.project.sources import SourceRecord

NO_COINCIDENCE = 1000
"""Files that share this many characters are copies. Shorter ones may be two people's same answer."""


class Arrival(NamedTuple):
    """A file that was just read, described as a new source."""

    record: SourceRecord
    documents: Documents

    @property
    def characters(self) -> int:
        return sum(map(len, self.documents.texts))


class Match(NamedTuple):
    record: SourceRecord
    is_copy: bool = False
    """Whether the project's source is to stay with the file that it has."""


def recognise(arrivals: Sequence[Arrival], known: Sequence[SourceRecord], project: Path) -> dict[int, Match]:
    """Return the source that each arrival already is, by the arrival's number."""
    matches = _same_files(arrivals, known, project)
    taken = {match.record.place for match in matches.values()}
    outdated = {old.place for number, (old, _copy) in matches.items() if old.digest != arrivals[number].record.digest}
    known = [record for record in known if record.place not in outdated]
    strangers = {number: arrival for number, arrival in enumerate(arrivals) if number not in matches}
    for number, twins in (_copied_files(strangers, known) | _copied_folders(strangers, known, project)).items():
        moved = next((twin for twin in twins if twin.place not in taken and not twin.location.files(project)), None)
        matches[number] = Match(moved) if moved else Match(twins[0], is_copy=True)
        taken.add(matches[number].record.place)
    return matches


def _same_files(arrivals: Sequence[Arrival], known: Sequence[SourceRecord], project: Path) -> dict[int, Match]:
    """Match by the file on disk, whatever it holds now. A file that arrives under two names counts once."""
    waiting: defaultdict[Hashable, list[SourceRecord]] = defaultdict(list)
    for record in known:
        for identity in record.location.identities(project):
            waiting[identity].append(record)
    matches: dict[int, Match] = {}
    arrived: dict[Hashable, SourceRecord] = {}
    taken: set[int] = set()
    for number, (new, _documents) in enumerate(arrivals):
        identity = new.location.identities(project)[0]
        same = [old for old in waiting.get(identity, ()) if old.place not in taken and _same_part(old, new)]
        if (first := arrived.setdefault((identity, new.digest), new)) is not new:
            matches[number] = Match(first, is_copy=True)
        elif same:
            matches[number] = Match(max(same, key=lambda old: _part(old) == _part(new)))
            taken.add(matches[number].record.place)
    return matches


def _copied_files(strangers: dict[int, Arrival], known: Sequence[SourceRecord]) -> dict[int, list[SourceRecord]]:
    """Match long files by content alone."""
    by_content: defaultdict[Hashable, list[SourceRecord]] = defaultdict(list)
    for record in known:
        by_content[_content(record)].append(record)
    return {
        number: twins
        for number, arrival in strangers.items()
        if (twins := by_content.get(_content(arrival.record))) and arrival.characters >= NO_COINCIDENCE
    }


def _copied_folders(
    strangers: dict[int, Arrival], known: Sequence[SourceRecord], project: Path
) -> dict[int, list[SourceRecord]]:
    """Match short files by their company: every file of a known folder arrives in one folder, with its name."""
    sizes = Counter(record.location.folder_and_name[0] for record in known)
    namesakes: defaultdict[Hashable, list[SourceRecord]] = defaultdict(list)
    for old in known:
        namesakes[old.location.folder_and_name[1], _content(old)].append(old)
    pairings: defaultdict[tuple[str, str], dict[int, SourceRecord]] = defaultdict(dict)
    for number, (new, _documents) in strangers.items():
        folder, name = new.location.folder_and_name
        for old in namesakes.get((name, _content(new)), ()):
            pairings[old.location.folder_and_name[0], folder][number] = old
    twins: defaultdict[int, list[SourceRecord]] = defaultdict(list)
    for (old_folder, _new_folder), pairs in pairings.items():
        distinct = sum({old.digest: strangers[number].characters for number, old in pairs.items()}.values())
        if len(pairs) == sizes[old_folder] and (
            distinct >= NO_COINCIDENCE or not any(old.location.files(project) for old in pairs.values())
        ):
            for number, old in pairs.items():
                twins[number].append(old)
    return twins


def _same_part(old: SourceRecord, new: SourceRecord) -> bool:
    """Another sheet or text column of a file is another source, unless it was the file that changed them."""
    asked = [[record.reading["settings"].get(name) for name in ("sheet", "text")] for record in (old, new)]
    return _part(old) == _part(new) or asked[0] == asked[1]


def _part(record: SourceRecord) -> tuple[str, str]:
    return record.reading["sheet"], record.reading["text_column"]


def _content(record: SourceRecord) -> Hashable:
    return record.digest, _part(record)
