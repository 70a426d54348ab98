import csv
import io
import json
import zipfile

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from kugiri.errors import Cancelled, InputError
from kugiri.formats import workbook_writer
from kugiri.formats.atomic import atomic_write
from kugiri.formats.export import TABLE_EXTENSIONS, print_table, write_table
from kugiri.monitor import Monitor
from kugiri.table import Table, number_column, text_column

WORDS = ["海𠮷", "=1+1", 'a\t"b",\nc', "007", "-3", "<r>x</r>", "@me\0"]
SCORES = [1.5, np.nan, -2.0, np.inf, 0.0, 1.0, 2.0]
TABLE = Table.of([text_column("word", "", WORDS), number_column("score", "", np.array(SCORES))], len(WORDS))


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]


def test_printed_cells_are_exact():
    print_table(TABLE.head(3), stream := io.StringIO(), Monitor())
    assert stream.getvalue() == 'word\tscore\n海𠮷\t1.5\n=1+1\t\n"a\t""b"",\nc"\t-2.0\n'


def test_csv_is_for_excel(tmp_path):
    write_table(TABLE, path := tmp_path / "a.CSV", Monitor())
    assert path.read_bytes().startswith(b"\xef\xbb\xbfword,score\r\n")
    rows = list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
    assert [row[0] for row in rows[1:]] == [WORDS[0], "'=1+1", *WORDS[2:6], "'@me\0"]


def test_json_lines_are_strict_json(tmp_path):
    write_table(TABLE, path := tmp_path / "a.jsonl", Monitor())
    records = list(map(json.loads, path.read_bytes().splitlines()))
    assert [record["word"] for record in records] == WORDS
    assert [record["score"] for record in records[:4]] == [1.5, None, -2.0, "inf"]


def test_text_stays_text_in_a_workbook(tmp_path):
    write_table(TABLE, path := tmp_path / "a.xlsx", Monitor())
    (rows,) = sheets(path)
    assert [row[0] for row in rows[1:]] == WORDS
    assert [row[1] for row in rows[1:4]] == [1.5, "", -2.0]
    with zipfile.ZipFile(path) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_rows_go_on_in_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_writer, "SHEET_ROWS", 4)
    write_table(TABLE, path := tmp_path / "a.xlsx", Monitor())
    assert [[row[0] for row in rows] for rows in sheets(path)] == [["word", *WORDS[at : at + 3]] for at in (0, 3, 6)]


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".xlsx", ".jsonl"])
def test_every_row_in_the_order_shown(tmp_path, open_paths, extension):
    words = [f"語{number}" for number in range(2500)]
    table = Table.of([text_column("text", "", words), number_column("n", "", np.arange(2500))], 2500)
    write_table(table.sorted_by("n", descending=True), path := tmp_path / f"a{extension}", Monitor())
    assert open_paths(path).texts == words[::-1]


def test_a_cell_too_long_for_excel_goes_on_in_further_columns(tmp_path):
    texts = ["海" * 32_767, "𠮷" * 20_000]
    table = Table.of([text_column("text", "", texts), number_column("n", "", np.arange(2))], 2)
    write_table(table, path := tmp_path / "a.xlsx", Monitor())
    ((header, *rows),) = sheets(path)
    assert header == ["text", "text (2)", "n"]
    assert [(first + second, number) for first, second, number in rows] == [(texts[0], 0), (texts[1], 1)]
    assert rows[0][1] == ""


def test_a_tsv_file_holds_no_formula(tmp_path):
    write_table(TABLE.head(2), path := tmp_path / "a.tsv", Monitor())
    assert path.read_bytes().decode() == "word\tscore\n海𠮷\t1.5\n'=1+1\t\n"


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
def test_a_cancelled_export_leaves_the_old_file_alone(save, extension):
    path, monitor = save(f"a{extension}", "old"), Monitor()
    monitor.cancel()
    with pytest.raises(Cancelled):
        write_table(TABLE, path, monitor)
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


def test_places_that_cannot_be_written(tmp_path):
    with pytest.raises(InputError, match="cannot be written"):
        write_table(TABLE, tmp_path / "missing" / "a.csv", Monitor())
    with pytest.raises(InputError, match=r"\.xlsx"):
        write_table(TABLE, tmp_path / "a.doc", Monitor())


def test_replacing_keeps_a_link_and_the_permissions(save, tmp_path):
    path = save("a.txt", "old")
    path.chmod(0o600)
    (link := tmp_path / "link.txt").symlink_to(path)
    with atomic_write(link) as stream:
        stream.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)
