"""Every message is a literal template with named fields, and every catalogue translates all of them."""

import ast
import re
import string

import pytest

from kugiri import messages
from kugiri.errors import InputError
from tools import catalogue

each_catalogue = pytest.mark.parametrize("path", catalogue.CATALOGUES, ids=lambda path: path.parts[-3])


def templates():
    for place, name, call in catalogue.calls():
        for number in catalogue.TEMPLATE_ARGUMENTS[name]:
            yield place, name, call, call.args[number]


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name is not None}


def placeholders(template):
    """Return the fields with their formats, argparse's own, and the options that are named."""
    formats = {parts[1:] for parts in string.Formatter().parse(template) if parts[1] is not None}
    return formats | set(re.findall(r"%(?:\(\w+\))?[sr]|--[a-z][-a-z]+", template))


def test_no_template_is_built_at_run_time():
    # `_` may also be given a stored template, which `N_` or `setting` marked.
    assert [place for place, name, call, given in templates() if isinstance(given, ast.JoinedStr | ast.BinOp)] == []
    assert [
        place for place, name, call, given in templates() if name != "_" and not isinstance(given, ast.Constant)
    ] == []


def test_fields_are_named_and_an_error_is_given_all_of_its_own():
    for place, name, call, given in templates():
        if isinstance(given, ast.Constant):
            assert all(field.isidentifier() for field in fields(given.value)), place
            if name == "InputError" and all(keyword.arg for keyword in call.keywords):
                assert fields(given.value) == {keyword.arg for keyword in call.keywords}, place


def test_nothing_is_translated_at_import_when_the_language_may_yet_change():
    def at_import(node):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "ngettext", "pgettext", "FixedTerm"):
            yield node.lineno
        children = [node.args] if isinstance(node, ast.FunctionDef | ast.Lambda) else ast.iter_child_nodes(node)
        for child in children:
            yield from at_import(child)

    assert [(path, line) for path, tree in catalogue.modules() for line in at_import(tree)] == []


def test_each_language_but_english_has_a_catalogue():
    assert {path.parts[-3] for path in catalogue.CATALOGUES} == set(messages.LANGUAGES) - {"en"}


@each_catalogue
def test_every_message_is_translated_and_none_is_obsolete(path):
    translations = catalogue.read(path)
    wanted = {(message.context, message.id) for place, message in catalogue.source_messages()}
    done = {(each.context, each.id) for each in translations if each.id and catalogue.is_translated(each)}
    assert list(wanted - done) == [], "“make messages” adds these to the catalogue, where they need translating."
    assert [*done - wanted, *translations.obsolete] == [], "“make messages” removes these."


@each_catalogue
def test_a_translation_has_the_fields_of_its_template(path):
    for message in list(catalogue.read(path))[1:]:
        template, forms = (message.id[1], message.string) if message.pluralizable else (message.id, [message.string])
        assert all(placeholders(form) == placeholders(template) for form in forms), template


@each_catalogue
def test_the_compiled_catalogue_is_not_stale(path):
    assert path.with_suffix(".mo").read_bytes() == catalogue.compiled(catalogue.read(path)), "Run “make messages”."


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "fr:ja:en"}, "ja"),
        ({"LANG": "ja_JP.UTF-8", "LANGUAGE": "en:ja"}, "en"),
        ({"LANG": "jam_JM"}, "en"),
    ],
)
def test_the_environment_chooses_the_language(monkeypatch, environment, expected):
    for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
        monkeypatch.setenv(name, environment.get(name, ""))
    messages.use_language(messages.environment_locales())
    assert messages.language() == expected


def test_an_error_is_worded_in_the_language_of_the_moment():
    error = InputError("There is no code {name}.", name="海")
    messages.use_language(["ja-Jpan-JP"])
    assert (str(error), messages._("")) == ("コード 海 はありません。", "")
    messages.use_language([])
    assert str(error) == "There is no code 海."
