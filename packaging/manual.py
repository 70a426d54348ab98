"""Turns the READMEs and docs/ into pages that a browser shows offline."""

import html
import re
import shutil
from pathlib import Path

from layout import RESOURCES, ROOT
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ font: 16px/1.55 system-ui, sans-serif; max-width: 56rem; margin: 1.5rem auto; padding: 0 1rem; }}
table {{ border-collapse: collapse; }}
th, td {{ border: 1px solid #8885; padding: .3rem .6rem; text-align: left; vertical-align: top; }}
pre {{ background: #8882; padding: .7rem; overflow-x: auto; }}
img {{ max-width: 100%; }}
</style>
<nav><a href="{home}index.html#manual">Kugiri</a></nav>
{body}</html>
"""
_LINK_TO_PAGE = re.compile(r'(?<=href=")([^":#]+\.md)(?=[#"])')


def build_manual(target: Path) -> None:
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=6)
    shutil.copytree(ROOT / "docs", target / "docs", ignore=shutil.ignore_patterns("*.md"))
    shutil.copytree(RESOURCES / "sample", target / RESOURCES.relative_to(ROOT) / "sample")  # A page links to it.
    for source in *ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"):
        text, place = source.read_text("utf-8"), source.relative_to(ROOT)
        page = _PAGE.format(
            language=Path(source.stem).suffix.lstrip(".") or "en",
            title=html.escape(text.partition("\n")[0].lstrip("# ")),
            home="../" * len(place.parent.parts),
            body=_LINK_TO_PAGE.sub(lambda link: _page_of(link[1]), markdown.render(text)),
        )
        (target / _page_of(str(place))).write_text(page, "utf-8")


def _page_of(source: str) -> str:
    return source.replace("README.md", "index.md").removesuffix(".md") + ".html"
