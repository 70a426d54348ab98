import time

import pytest


@pytest.fixture
def panel(analyst):
    analyst.turn_to(analyst.phrases)
    return analyst.phrases


def test_phrases_rank_by_score_with_frequency_a_click_away(analyst, panel):
    assert panel.table.table["score"] == sorted(panel.table.table["score"], reverse=True)
    analyst.press(panel.by_count)
    assert panel.table.table["count"] == sorted(panel.table.table["count"], reverse=True)
    analyst.click_header(panel.table, "length")
    assert not panel.by_count.isChecked() and not panel.by_score.isChecked()


def test_conditions_narrow_the_list(analyst, panel):
    editors = panel.where.editors
    analyst.pick(editors["script"], "Katakana")
    editors["min_length"].setValue(3)
    analyst.wait()
    assert sorted(analyst.cells(panel.table, "substring")) == ["ホテル", "レンタカー"]
    analyst.type(editors["ends_with"], "ル")
    assert analyst.cells(panel.table, "substring") == ["ホテル"]
    analyst.type(editors["contains"], "山")
    assert len(panel.table.table) == 0 and "conditions" in panel.table.grid.placeholder


def test_each_number_leads_to_its_lines(analyst, panel):
    summary = analyst.concordance.summary
    analyst.click(panel.table, "ホテル", "count")
    assert summary.text() == "3 hits in 2 documents"
    analyst.click(panel.table, "ホテル", "documents_2_or_more")
    assert summary.text() == "2 hits in 1 document"
    panel.details.tabs.setCurrentIndex(1)
    assert analyst.cells(panel.details.documents, "count") == ["2", "1"]
    analyst.click(panel.details.documents, "1", "count")
    assert summary.text() == "1 hit in 1 document"
    analyst.press(analyst.concordance.scope)
    assert summary.text() == "3 hits in 2 documents"


def test_extensions_can_be_followed_and_left(analyst, panel):
    details = panel.details
    analyst.click(panel.table, "ホテル", "substring")
    assert analyst.cells(details.right, "substring") == ["ホテルの", "ホテルが"]
    analyst.click(details.right, "ホテルの", "substring")
    assert details.heading.text() == analyst.concordance.search.text() == "ホテルの"
    assert sorted(analyst.cells(details.right, "substring")) == ["ホテルの朝", "ホテルの海"]
    analyst.press(details.back_button)
    assert details.heading.text() == "ホテル"


def test_a_shortened_extension_still_finds_its_lines(user):
    long = "".join(map(chr, range(0x4E00, 0x4F00)))
    user.open(user.write("long.txt", f"{long}あ{long}い"))
    user.turn_to(user.phrases)
    user.click(user.phrases.table, 0, "substring")
    user.click(user.phrases.details.right, 0, "count")
    assert user.concordance.summary.text() == "1 hit in 1 document"


def test_cancelled_indexing_can_be_started_again(analyst, monkeypatch):
    def wait_for_ever(stage, monitor):
        while True:
            monitor.check()
            time.sleep(0.005)

    with monkeypatch.context() as slow:
        slow.setattr(analyst.state.kernels, "wait_for", wait_for_ever)
        analyst.state.set_match_case(True)
        analyst.window.show_panel(analyst.phrases)
        analyst.qtbot.waitUntil(lambda: analyst.window.job_status.text.text() == "Indexing")
        analyst.press(analyst.window.job_status.cancel_button)
    assert "cancelled" in analyst.phrases.table.grid.placeholder
    analyst.press(analyst.phrases.retry_button)
    assert "ホテル" in analyst.cells(analyst.phrases.table, "substring")
