"""Reads the two sources of `kugiri classify --apply`, which share one set of reading options."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from kugiri.formats.header import folded
from kugiri.formats.previews import preview
from kugiri.formats.readers import format_of
from kugiri.formats.settings import ReadSettings
from kugiri.messages import _, ngettext
from kugiri.project.folder import is_project
from kugiri.workspace.workspace import Workspace
from kugiri_app.cli.console import Console
from kugiri_app.cli.sources import open_sources, read_all

_SHARED = "format", "encoding", "sheet", "header", "text", "split"
"""Each is judged with those before it settled."""


def open_both(options: argparse.Namespace, console: Console) -> tuple[Workspace, Workspace]:
    """Return SOURCE and what `--apply` names. An option that suits only one of them is kept from the other."""
    paths = options.sources[0], options.apply[0]
    first, second = _shared_out(ReadSettings.from_mapping(vars(options)), paths, options.label or "", console)
    workspace = open_sources(argparse.Namespace(**vars(options) | asdict(first)), console)
    column = workspace.reading.sources[0].text_column if workspace.reading else ""
    # Such as "body", which the other file may have beside a longer column. "text" is preferred anyway.
    if column not in ("", "text", first.text) and not second.text and not is_project(paths[1]):
        second = replace(second, text=column) if _suits("text", column, paths[1], second, "") else second
    return workspace, read_all(options.apply, console, second)


def tell_of_rows(workspace: Workspace, console: Console) -> None:
    """Say why there may be fewer predictions than a file has lines."""
    outcomes = [outcome for outcome in workspace.reading.outcomes if outcome.source] if workspace.reading else []
    if len(outcomes) != 1:
        return
    name, found = outcomes[0].name, outcomes[0].found
    if found.empty_rows:
        template = ngettext(
            "{count} wholly empty row of {file} is no document, and gets no label.",
            "{count} wholly empty rows of {file} are no documents, and get no label.",
            found.empty_rows,
        )
        console.note(template.format(count=found.empty_rows, file=name))
    is_whole = found.format == "text" and len(workspace.corpus) == 1 and not workspace.read_settings.split
    if is_whole and "\n" in workspace.corpus.text(0).strip():
        console.note(_("{file} is one document. To label each of its lines, add --split line.").format(file=name))


def _shared_out(given: ReadSettings, paths: Sequence[Path], label: str, console: Console) -> list[ReadSettings]:
    if any(is_project(path) or not path.exists() for path in paths):
        return [given, given]
    settled = [ReadSettings(aozora=given.aozora)] * 2
    for name in _SHARED:
        if value := getattr(given, name):
            suited = [_suits(name, value, path, own, label) for path, own in zip(paths, settled, strict=True)]
            for side, path in enumerate(paths):
                if suited[side] or not any(suited):
                    settled[side] = replace(settled[side], **{name: value})
                else:
                    template = _("{option} suits only {file}, so {other} is read without it.")
                    console.note(template.format(option=f"--{name} {value}", file=paths[1 - side], other=path))
    return settled


def _suits(name: str, value: str, path: Path, settled: ReadSettings, label: str) -> bool:
    """Tell whether a reading option may be meant for a source."""
    if name == "format":
        return format_of(str(path)) in ("", "text", value)
    read = preview(path, replace(settled, **{name: value}))
    match name:
        case _ if read.error:
            return False
        case "encoding":  # Detection is sure of Unicode, which many another encoding would read as nonsense.
            is_unicode = preview(path, settled).encoding.startswith("utf")
            return bool(read.encoding) and (value.lower().startswith("utf") or not is_unicode)
        case "sheet":
            return bool(read.sheet)
        case "header":
            is_headed = {"text", folded(label)} & set(map(folded, preview(path, settled).columns))
            return bool(read.text_column) and not is_headed
        case "text":
            return bool(read.text_column)
    return not read.text_column  # Beside running text, a table's rows stay whole.
