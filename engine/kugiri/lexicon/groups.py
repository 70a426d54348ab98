"""Words that an analyst has put under one name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WordGroup:
    name: str
    words: tuple[str, ...]
    spellings: bool = False
    """Whether they are one word written in several ways. If not they are a list: a stop list, or a theme's words."""
