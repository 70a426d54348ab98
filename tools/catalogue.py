"""Brings each translation up to date with the source, compiles it, and lists what is left to translate."""

import ast
import functools
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from kugiri_resources import TRANSLATIONS

ROOT = Path(__file__).parents[1]
CATALOGUES = sorted(TRANSLATIONS.glob("*/LC_MESSAGES/kugiri.po"))
TEMPLATE_ARGUMENTS = {"_": [0], "N_": [0], "ngettext": [0, 1], "pgettext": [0, 1], "InputError": [0], "setting": [1, 2]}


@functools.cache
def modules() -> list[tuple[Path, ast.Module]]:
    paths = sorted([*ROOT.glob("app/**/*.py"), *ROOT.glob("engine/**/*.py")])
    return [(path.relative_to(ROOT), ast.parse(path.read_text(encoding="utf-8"))) for path in paths]


def calls() -> Iterator[tuple[str, str, ast.Call]]:
    """Yield the place, the function's name and the syntax of every call that takes a template."""
    for path, tree in modules():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in TEMPLATE_ARGUMENTS:
                yield f"{path}:{node.lineno}", node.func.id, node


def source_messages() -> Iterator[tuple[str, Message]]:
    """Yield every literal template with its place. Babel's own extractor takes only one template from a call."""
    for place, name, call in calls():
        given = [call.args[number] for number in TEMPLATE_ARGUMENTS[name]]
        texts = [str(text.value) for text in given if isinstance(text, ast.Constant) and text.value]
        if name == "ngettext":
            yield place, Message(tuple(texts), ("",))
        elif name == "pgettext":
            yield place, Message(texts[1], context=texts[0])
        else:
            yield from ((place, Message(text)) for text in texts)


def read(path: Path) -> Catalog:
    return read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    file = io.BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def is_translated(message: Message) -> bool:
    return not message.fuzzy and all(message.string if message.pluralizable else [message.string])


def update(path: Path) -> list[str]:
    """Add new templates, drop those that have gone, and return a line for each that has no translation."""
    catalogue, left, used = read(path), [], set()
    for place, message in source_messages():
        if not (kept := catalogue.get(message.id, message.context)):
            catalogue[message.id] = kept = message
        if id(kept) not in used and not is_translated(kept):
            left.append(f"{place}: {json.dumps(message.id, ensure_ascii=False)}")
        used.add(id(kept))
    for message in list(catalogue)[1:]:
        message.flags &= {"fuzzy"}  # Babel guesses at formats, and takes “95% interval” for one.
        if id(message) not in used:
            catalogue.delete(message.id, message.context)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True, sort_output=True, ignore_obsolete=True)
    path.with_suffix(".mo").write_bytes(compiled(read(path)))
    return left


if __name__ == "__main__":
    sys.exit("\n".join(f"Untranslated: {line}" for path in CATALOGUES for line in update(path)) or None)
