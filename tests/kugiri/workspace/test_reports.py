from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

import kugiri
from kugiri.comparison.figures import effect_plot
from kugiri.report.page import html_page


@pytest.fixture
def survey(tmp_path):
    rows = "".join(f"{'FM'[row % 2]},<b>{['海辺', '山道'][row % 2]}</b>の{row}\n" for row in range(80))
    (tmp_path / "survey.csv").write_text("sex,answer\n" + rows, encoding="utf-8")
    return kugiri.import_files(tmp_path / "work.kugiri", [tmp_path / "survey.csv"])


def test_a_report_is_kept_with_the_project_and_stands_alone(survey, tmp_path):
    report = kugiri.Report(survey.where(sex="F"))
    report.add(kugiri.documents(survey), "<i>All</i>", "A note", {"seed": 7, "fold": True, "unset": ""})
    report.add(effect_plot(kugiri.compare(survey, "sex", rows="all")))
    report.arrange(report.entries[::-1], "Who says what")
    kugiri.Report(kugiri.open(survey.project.path)).write(tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    page = LexborHTMLParser(text)
    assert [each.text() for each in page.css("h1, h2")] == [
        "Who says what",
        "1. Frequency against effect",
        "2. <i>All</i>",
    ]
    assert len(page.css("#e2 tbody tr")) == 80 and "海辺" in page.css_first("#e1 svg").text()
    basis = dict(zip(*([each.text() for each in page.css(f"#e2 {tag}")] for tag in ("dt", "dd")), strict=True))
    assert basis.items() >= {"Filter": "sex = F", "Documents used": "40 of 80", "seed": "7", "fold": "yes"}.items()
    assert not page.css("b, i, script, link, img") and str(tmp_path) not in text and "unset" not in basis


def test_an_exhibit_says_when_the_documents_have_changed(survey, tmp_path):
    kugiri.Report(survey).add(kugiri.documents(survey))
    (tmp_path / "more.txt").write_text("空", encoding="utf-8")
    report = kugiri.Report(kugiri.import_files(survey.project.path, [tmp_path / "more.txt"]))
    assert "Out of date" in report.exhibit(report.entries[0]).basis


def test_a_saved_drawing_keeps_only_its_shapes(survey):
    report = kugiri.Report(survey)
    exhibit = report.exhibit(report.add(kugiri.documents(survey)))
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" onload="x"><script>x</script><rect x="1" href="x"/></svg>'
    [svg] = LexborHTMLParser(html_page("", "", [replace(exhibit, drawing=drawing)])).css("svg")
    assert [(each.tag, set(each.attributes)) for each in svg.traverse()] == [("svg", {"xmlns"}), ("rect", {"x"})]


def test_an_empty_report_is_refused(survey, tmp_path):
    with pytest.raises(kugiri.InputError, match="empty"):
        kugiri.Report(survey).write(tmp_path / "report.html")
