"""Rows of cells to documents with metadata, whichever format they came from."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from kugiri.arrays import Ints
from kugiri.corpus.documents import Documents
from kugiri.formats.decoding import with_line_feeds
from kugiri.formats.header import Row, column_names, find_header, find_text_column, folded
from kugiri.formats.open_file import OpenFile, listed, no_text
from kugiri.formats.outline import split_records
from kugiri.labels import Labels
from kugiri.messages import _, ngettext

SAMPLE_ROWS = 1000
"""The header and the text column are chosen from this many rows, so a preview chooses as the import will."""
_ROWS_AT_ONCE = 5000

Numbered = tuple[int, Row]


def read_grid(rows: Iterable[Row], file: OpenFile) -> Documents:
    """Read a table as people lay it out: its header is somewhere near the top, if it has one."""
    filled = _filled_rows(rows, file)
    sample = list(itertools.islice(filled, SAMPLE_ROWS))
    if not sample:
        raise no_text(file.name)
    place = find_header([row for _number, row in sample], file)
    if place is None:
        if not file.settings.header:
            file.note(_("{file} seems to have no header, so its first row is read as a document."))
        return _documents([], itertools.chain(sample, filled), file)
    number, header = sample[place]
    file.found.heading_rows = place + 1
    if place:
        file.note(_("The header of {file} is row {row}. The title above it was left out."), row=number)
    return _documents(header, _checked(itertools.chain(sample[place + 1 :], filled), header, file), file)


def read_mappings(records: Sequence[Mapping[str, str]], file: OpenFile) -> Documents:
    """Read records that name their own fields."""
    names = list(dict.fromkeys(itertools.chain.from_iterable(records)))
    if len(set(map(folded, names))) < len(names):
        spelling = {folded(name): name for name in reversed(names)}
        records = [_respelled(record, spelling) for record in records]
        names = list(dict.fromkeys(itertools.chain.from_iterable(records)))
    rows = ([record.get(name, "") for name in names] for record in records)
    documents = _documents(names, _filled_rows(rows, file), file)
    name = file.found.text_column
    if name in names and (lacking := [at for at, record in enumerate(records, 1) if record and name not in record]):
        file.note(_("{file} has records with no {name}. See record {rows}."), name=name, rows=listed(lacking))
    return documents


def _respelled(record: Mapping[str, str], spelling: Mapping[str, str]) -> Mapping[str, str]:
    """Make `Text` in one record and `text` in another the same field, unless a record has both."""
    respelled = {spelling[folded(name)]: cell for name, cell in record.items()}
    return respelled if len(respelled) == len(record) else record


def _filled_rows(rows: Iterable[Row], file: OpenFile) -> Iterator[Numbered]:
    found = file.found
    for found.rows, row in enumerate(itertools.islice(rows, file.row_limit), 1):
        # An ideographic space is text: see `outline`.
        if (row and row[0].strip(" \t\n")) or "".join(row).strip(" \t\n"):
            yield found.rows, row
        else:
            found.empty_rows += 1


def _checked(rows: Iterable[Numbered], header: Row, file: OpenFile) -> Iterator[Numbered]:
    """Leave out repeats of the header, as joined files have them, and tell of rows that do not fit it."""
    width, long, short, repeats = len(header), [], [], []
    for number, row in rows:
        if len(row) < width:
            short += [number] * any(header[len(row) :])
        elif len(row) > width:
            long += [number] * any(row[width:])
        elif row == header and width > 1:
            repeats.append(number)
            continue
        yield number, row
    file.found.heading_rows += len(repeats)
    if repeats:
        file.note(_("{file} repeats its header, which was left out. See row {rows}."), rows=listed(repeats))
    if short:
        file.note(_("{file} has rows with fewer cells than its header. See row {rows}."), rows=listed(short))
    if long:
        file.note(
            _(
                "{file} has cells past its header's last column, which were kept from column {column} on. "
                "A separator in the text may lack its quotes. See row {rows}."
            ),
            column=width + 1,
            rows=listed(long),
        )


def _documents(header: Row, numbered: Iterator[Numbered], file: OpenFile) -> Documents:
    rows = (row for _number, row in numbered)
    batch = list(itertools.islice(rows, SAMPLE_ROWS))
    names = column_names(header, max(map(len, [header, *batch])))
    file.found.columns = [
        name for at, name in enumerate(names) if any(any(row[at : at + 1]) for row in [header, *batch])
    ]
    if not batch:
        raise no_text(file.name)
    text_at = find_text_column(names, batch, file)
    file.found.text_column = names[text_at]
    texts: list[str] = []
    columns: defaultdict[int, _LabelColumn] = defaultdict(lambda: _LabelColumn(len(texts)))
    while batch:
        file.monitor.check()
        widest = [""] * max([len(names), *(at + 1 for at in columns)])
        cells = list(itertools.zip_longest(widest, *batch, fillvalue=""))
        for at in set(range(len(cells))) - {text_at}:
            columns[at].extend(cells[at][1:])
        texts += map(with_line_feeds, cells[text_at][1:])
        batch = list(itertools.islice(rows, _ROWS_AT_ONCE))
    _note_empty_texts(texts, file)
    names = column_names(header, len(columns) + 1)
    labels = {at: columns[at].labels() for at in sorted(columns)}
    metadata = {names[at]: column for at, column in labels.items() if any(header[at : at + 1]) or any(column.values)}
    return split_records(Documents(texts, metadata), file)


def _note_empty_texts(texts: Sequence[str], file: OpenFile) -> None:
    if texts.count("") == len(texts):
        message = ngettext(
            "The column {name} of {file} is empty in its {count} row.",
            "The column {name} of {file} is empty in all {count} rows.",
            len(texts),
        )
        file.note(message, name=file.found.text_column, count=len(texts))


class _LabelColumn:
    """Codes a column batch by batch, so that its repeated strings are never all in memory."""

    def __init__(self, missing_rows: int) -> None:
        self._code_of: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        self._codes: list[Ints] = []
        self.extend([""] * missing_rows)

    def extend(self, cells: Sequence[str]) -> None:
        self._codes.append(np.fromiter(map(self._code_of.__getitem__, map(str.strip, cells)), np.int32, len(cells)))

    def labels(self) -> Labels:
        return Labels(list(self._code_of), np.concatenate(self._codes))
