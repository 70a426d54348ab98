"""How much of a large corpus a job takes, and how that is recorded and told. This is quick to import."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from kugiri.messages import _
from kugiri.settings import Settings, setting

USUAL_MEGABYTES = 100
SAMPLED = "sampled"
"""The key of a `Share` in the settings that a run or a model records."""


def sample_setting() -> Any:
    return setting(
        USUAL_MEGABYTES,
        "Sample, MB",
        "Of a larger corpus, use a random sample of about this many megabytes of text; 0 uses it all.",
        minimum=0,
        maximum=10_000,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class SampleSettings(Settings):
    """For a job that has no other."""

    sample: int = sample_setting()


class Share(NamedTuple):
    """How much a sample holds of the documents that it was drawn from. One of which it holds a piece counts."""

    documents: int
    of_documents: int
    characters: int
    of_characters: int

    @classmethod
    def recorded(cls, settings: Mapping[str, Any]) -> Self | None:
        """The settings may come from anybody's project."""
        match settings.get(SAMPLED):
            case [int(documents), int(of_documents), int(characters), int(of_characters)] if of_characters > 0:
                return cls(documents, of_documents, characters, of_characters)
        return None

    def __str__(self) -> str:
        if self.documents == self.of_documents:
            template = _("a sample of {share:.1%} of the text")
        else:
            template = _("a sample of {count:,} of {total:,} documents")
        return template.format(
            count=self.documents, total=self.of_documents, share=self.characters / self.of_characters
        )


def learned_note(share: Share | None) -> str:
    return _("Learned from {sample}.").format(sample=share) if share else ""


def counted_note(share: Share | None) -> str:
    return _("Counted in {sample}.").format(sample=share) if share else ""
