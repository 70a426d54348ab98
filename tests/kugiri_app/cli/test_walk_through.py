import re
import shutil
from pathlib import Path

from kugiri_resources import SAMPLE

PAGE = (Path(__file__).parents[3] / "docs" / "survey.md").read_text("utf-8")


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL))


def test_the_survey_walk_through_runs_and_gives_the_numbers_that_it_quotes(kugiri):
    shutil.copy(SAMPLE, "survey.csv")
    Path("themes.cod").write_text(blocks("text"), encoding="utf-8")
    printed = "".join(kugiri(line.removeprefix("kugiri ")).out for line in blocks("sh").splitlines())
    for row in (
        "無回答 15",
        "満足 363",
        "不満 150",
        "駐車場 38 34",
        "駐車場 32 28 男性 247 11.3 5 251",
        "parking 34 6.63 16 4.41 18 12.0",
    ):
        assert "\n" + row.replace(" ", "\t") + "\t" in printed
    for name in re.findall(r"--(?:out|figure|map|heat-map) (\S+)", blocks("sh")):
        assert Path(name).stat().st_size
