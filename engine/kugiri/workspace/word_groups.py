"""A workspace's groups of spellings and lists of words."""

from collections.abc import Iterable

from kugiri.lexicon.groups import WordGroup
from kugiri.workspace.definitions import Kind
from kugiri.workspace.workspace import Workspace, checked_name

WORD_GROUPS = Kind("word group", {"words": [str], "spellings": bool})


def word_groups(workspace: Workspace) -> dict[str, WordGroup]:
    saved = workspace.definitions.of(WORD_GROUPS)
    return {name: WordGroup(name, tuple(group["words"]), group["spellings"]) for name, group in saved.items()}


def group_words(workspace: Workspace, name: str, words: Iterable[str], *, spellings: bool = False) -> WordGroup:
    """Save words under a name, in the place of any group that has it."""
    group = WordGroup(checked_name(name), tuple(dict.fromkeys(filter(None, words))), spellings)
    workspace.definitions.put(WORD_GROUPS, {group.name: {"words": group.words, "spellings": spellings}})
    return group


def delete_word_group(workspace: Workspace, name: str) -> None:
    workspace.definitions.put(WORD_GROUPS, {name: None})
