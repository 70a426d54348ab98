"""ELAN annotation files: a document for each annotation of an independent tier, in order of time."""

import bisect
from collections import defaultdict
from dataclasses import dataclass, field

from kugiri.corpus.documents import Documents
from kugiri.errors import InputError
from kugiri.formats.header import prose
from kugiri.formats.open_file import OpenFile
from kugiri.formats.tabular import read_mappings
from kugiri.formats.xml_tree import Element, parse_xml


@dataclass
class _Utterance:
    tier: Element
    start: int
    """In milliseconds."""
    end: int
    value: str
    dependents: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def read_eaf(file: OpenFile) -> Documents:
    root = parse_xml(file)
    if root.tag != "ANNOTATION_DOCUMENT":
        raise InputError("{file} is not an ELAN file. Set another format.", file=file.name)
    utterances = sorted(_utterances(root), key=lambda utterance: utterance.start)
    # Where the top tier only numbers the utterances, the text is on a tier below it.
    name = "text" if prose([utterance.value for utterance in utterances]) else "reference"
    return read_mappings([_row(utterance, name) for utterance in utterances], file)


def _row(utterance: _Utterance, name: str) -> dict[str, str]:
    row = {
        "tier": utterance.tier.get("TIER_ID", ""),
        "participant": utterance.tier.get("PARTICIPANT", ""),
        "start": f"{utterance.start / 1000:.3f}",
        "end": f"{utterance.end / 1000:.3f}",
        name: utterance.value,
    }
    for tier, values in utterance.dependents.items():
        row[f"{tier}_tier" if tier in row else tier] = " ".join(filter(None, values))
    return row


def _utterances(root: Element) -> list[_Utterance]:
    times = _times(root)
    children = defaultdict(list)
    for tier in root.iter("TIER"):
        children[tier.get("PARENT_REF")].append(tier)
    utterances = []
    for top in children[None]:
        owners = {
            each.get("ANNOTATION_ID"): _Utterance(top, *_span(each, times), each.findtext("ANNOTATION_VALUE", ""))
            for each in top.iter("ALIGNABLE_ANNOTATION")
        }
        own = sorted(owners.values(), key=lambda utterance: utterance.start)
        tiers = children.pop(top.get("TIER_ID"), [])
        for tier in tiers if own else []:  # parents come before their children, which are added as they are met
            tiers += children.pop(tier.get("TIER_ID"), [])
            _attach(tier, own, owners, times)
        utterances += own
    return utterances


def _attach(tier: Element, own: list[_Utterance], owners: dict[str, _Utterance], times: dict[str, int]) -> None:
    """Give each annotation of a dependent tier to its utterance. `tx@A` and `tx@B` make one column."""
    name = tier.get("TIER_ID", "").partition("@")[0]
    for each in tier.iter("REF_ANNOTATION", "ALIGNABLE_ANNOTATION"):
        if each.tag == "REF_ANNOTATION":
            owner = owners.get(each.get("ANNOTATION_REF"))
        else:
            owner = own[bisect.bisect(own, _span(each, times)[0], key=lambda utterance: utterance.start) - 1]
        if owner:
            owners[each.get("ANNOTATION_ID")] = owner
            owner.dependents[name].append(each.findtext("ANNOTATION_VALUE", ""))


def _times(root: Element) -> dict[str, int]:
    """Return each slot's time. One that is not aligned takes that of the slot before."""
    times, time = {}, 0
    for slot in root.iter("TIME_SLOT"):
        times[slot.get("TIME_SLOT_ID")] = time = int(slot.get("TIME_VALUE", time))
    return times


def _span(annotation: Element, times: dict[str, int]) -> tuple[int, int]:
    return times[annotation.get("TIME_SLOT_REF1")], times[annotation.get("TIME_SLOT_REF2")]
