"""One gettext catalogue for the engine, the commands and the window.

A message is a literal template with named fields: `_("{count} documents").format(count=3)`.
"""

import gettext

from kugiri_resources import TRANSLATIONS

_catalogue = gettext.translation("kugiri", TRANSLATIONS, fallback=True)


def _(template: str) -> str:
    """Return the template in the user's language."""
    return _catalogue.gettext(template)


def ngettext(singular: str, plural: str, count: int) -> str:
    """Return the form of the template that suits `count`, in the user's language."""
    return _catalogue.ngettext(singular, plural, count)


def N_(template: str) -> str:
    """Mark a template for the catalogue that is stored now and translated where it is shown."""
    return template
