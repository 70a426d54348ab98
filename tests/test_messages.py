"""Every message must be a literal template with named fields, or no catalogue could hold it."""

import ast
import gettext
import io
import string
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo

from kugiri import messages
from kugiri_app.cli.main import main

ROOT = Path(__file__).parents[1]
TEMPLATE_ARGUMENTS = {"_": [0], "N_": [0], "ngettext": [0, 1], "InputError": [0], "setting": [1, 2]}


def calls():
    for path in [*ROOT.glob("engine/**/*.py"), *ROOT.glob("app/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in TEMPLATE_ARGUMENTS:
                for place in TEMPLATE_ARGUMENTS[node.func.id]:
                    yield f"{path.name}:{node.lineno}", node, node.args[place]


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name is not None}


def test_no_template_is_built_at_run_time():
    # `_` may also be given a stored template, which `N_` or `setting` marked.
    built = ast.JoinedStr, ast.BinOp
    assert [place for place, call, argument in calls() if isinstance(argument, built)] == []
    assert not [place for place, call, given in calls() if call.func.id != "_" and not isinstance(given, ast.Constant)]


def test_fields_are_named_and_an_error_is_given_all_of_its_own():
    for place, call, argument in calls():
        if isinstance(argument, ast.Constant):
            assert all(name.isidentifier() for name in fields(argument.value)), place
            if call.func.id == "InputError" and all(keyword.arg for keyword in call.keywords):
                assert fields(argument.value) == {keyword.arg for keyword in call.keywords}, place


def test_a_catalogue_reaches_the_engines_errors(monkeypatch, capsys, tmp_path):
    catalogue, compiled = Catalog(locale="ja", fuzzy=False), io.BytesIO()
    catalogue.add("The setting {name} is at most {limit}, not {value}.", "{name} は {limit} までです。")
    write_mo(compiled, catalogue)
    compiled.seek(0)
    monkeypatch.setattr(messages, "_catalogue", gettext.GNUTranslations(compiled))
    main(["segment", str(tmp_path), "--granularity", "9"])
    assert capsys.readouterr().err == "kugiri: granularity は 3.0 までです。\n"
