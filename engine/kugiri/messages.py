"""One gettext catalogue for the engine, the commands and the window.

A message is a literal template with named fields: `_("{count} documents").format(count=3)`.
"""

import gettext
import os
import sys
from collections.abc import Iterable

from kugiri_resources import TRANSLATIONS

LANGUAGES = {"en": "English", "ja": "日本語"}
"""Each language's own name for itself. The templates are in the first."""

_language, _catalogue = "en", gettext.NullTranslations()


def _(template: str) -> str:
    """Return the template in the user's language."""
    return _catalogue.gettext(template) if template else ""  # A catalogue keeps its header under "".


def ngettext(singular: str, plural: str, count: int) -> str:
    """Return the form of the template that suits `count`, in the user's language."""
    return _catalogue.ngettext(singular, plural, count)


def pgettext(context: str, template: str) -> str:
    """Return a template that is translated otherwise in this context than elsewhere."""
    return _catalogue.pgettext(context, template)


def N_(template: str) -> str:
    """Mark a template for the catalogue that is stored now and translated where it is shown."""
    return template


def language() -> str:
    """Return the code of the language in use."""
    return _language


def use_language(preferred: Iterable[str]) -> None:
    """Use the first of these locales, such as `ja_JP.UTF-8` or `en-GB`, that Kugiri speaks, or else English."""
    global _language, _catalogue
    codes = (name.replace("-", "_").partition(".")[0].partition("_")[0] for name in preferred)
    _language = next((code for code in codes if code in LANGUAGES), "en")
    _catalogue = gettext.translation("kugiri", TRANSLATIONS, [_language], fallback=True)


def environment_locales() -> list[str]:
    """Return the locales that the environment asks for, the most wanted first."""
    for variable in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
        if value := os.environ.get(variable):
            return value.split(":")
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    return []


use_language(environment_locales())
