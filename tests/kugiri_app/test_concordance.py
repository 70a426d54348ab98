from PySide6.QtCore import Qt


def test_any_string_is_searched_as_it_is_typed(analyst):
    lines = analyst.concordance
    analyst.type(lines.search, "ホテル")
    assert lines.summary.text() == "3 hits in 2 documents"
    assert analyst.cells(lines.table, "left") == ["沖縄の海がきれいでした。", "", "ホテルが高い。"]
    analyst.type(lines.search, "")
    assert len(lines.table.table) == 0 and "Type any string" in lines.table.grid.placeholder


def test_match_case(analyst):
    analyst.type(analyst.concordance.search, "sea")
    assert analyst.cells(analyst.concordance.table, "match") == ["Sea", "sea"]
    analyst.press(analyst.concordance.match_case)
    assert analyst.cells(analyst.concordance.table, "match") == ["sea"]


def test_lines_sort_by_either_context(user):
    user.open(user.write("lines.txt", "az-b\nby-c\ncx-a"), split="line")
    user.type(user.concordance.search, "-")
    user.pick(user.concordance.sorting, "left")
    assert user.cells(user.concordance.table, "left") == ["cx", "by", "az"]
    user.click_header(user.concordance.table, "right")
    assert user.cells(user.concordance.table, "right") == ["a", "b", "c"]
    assert user.concordance.sorting.currentData() == "right"


def test_lines_follow_the_filter_and_a_zero_is_explained(analyst):
    analyst.type(analyst.concordance.search, "ホテル")
    analyst.press(analyst.concordance.show_metadata)
    assert analyst.cells(analyst.concordance.table, "sex") == ["女性"] * 3
    analyst.state.allow("sex", ["男性"])
    analyst.wait()
    assert "filter" in analyst.concordance.table.grid.placeholder and len(analyst.concordance.table.table) == 0


def test_a_line_opens_its_document_at_the_hit(analyst):
    analyst.turn_to(analyst.phrases)
    analyst.type(analyst.concordance.search, "海")
    analyst.click(analyst.concordance.table, "4", "match")
    assert analyst.concordance.document.isVisible() and analyst.concordance.document.title.text() == "Document 4"
    analyst.key(analyst.concordance.table.grid, Qt.Key.Key_Return)
    text, origin = analyst.corpus.document.text, analyst.state.workspace.corpus.starts[3]
    assert analyst.corpus.isVisible() and text.current == (origin + 4, origin + 5)
    assert text.laid(0).offsets.units(4) == 6
