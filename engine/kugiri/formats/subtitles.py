"""SubRip and WebVTT subtitles. A cue is a paragraph, and a document of its own when the file is split."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from kugiri.corpus.documents import Documents
from kugiri.errors import InputError
from kugiri.formats.open_file import OpenFile
from kugiri.formats.outline import Paragraph, outlined
from kugiri.labels import Labels
from kugiri.messages import _

_SRT_STYLE = re.compile(r"</?(?:[biu]|font)(?: [^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE)
_VTT_TAG = re.compile(r"<rt>[^<]*|</?[\w:.]+(?:[ .][^<>]*)?>")


class _Cue(NamedTuple):
    start: str
    end: str
    speaker: str
    text: str


def read_srt(file: OpenFile) -> Documents:
    import srt

    def time(offset: object) -> str:
        return srt.timedelta_to_srt_timestamp(offset).replace(",", ".")

    text = file.text()
    try:
        cues = [_Cue(time(cue.start), time(cue.end), "", _SRT_STYLE.sub("", cue.content)) for cue in srt.parse(text)]
    except srt.SRTParseError as error:
        raise InputError(
            "{file} is not SubRip at line {line}. Mend that cue, or read the file as text.",
            file=file.name,
            line=text.count("\n", 0, error.expected_start) + 1,
        ) from None
    return _documents(cues, text, file)


def read_vtt(file: OpenFile) -> Documents:
    import webvtt

    text = file.text()
    cues = [
        _Cue(cue.start, cue.end, cue.voice or "", html.unescape(_VTT_TAG.sub("", cue.raw_text)))
        for cue in webvtt.from_string(text.lstrip())
    ]
    return _documents(cues, text, file)


def _documents(cues: Sequence[_Cue], source: str, file: OpenFile) -> Documents:
    if (timed := source.count("-->")) > len(cues):
        file.note(
            _("Of the {timed} times in {file}, {read} begin a cue that could be read. Check the others."),
            timed=timed,
            read=len(cues),
        )
    cues = [cue._replace(text=cue.text.strip()) for cue in cues if cue.text.strip()]
    if file.settings.split not in ("paragraph", "line"):
        return outlined([Paragraph(cue.text) for cue in cues], file)
    columns = {name: Labels.of(getattr(cue, name) for cue in cues) for name in ("start", "end", "speaker")}
    return Documents([cue.text for cue in cues], {name: each for name, each in columns.items() if any(each.values)})
