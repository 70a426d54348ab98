"""The commoner scripts' names for people. Settings and files keep Unicode's."""

from kugiri.messages import N_, _

_TRANSLATED = {N_("Han"), N_("Hiragana"), N_("Katakana"), N_("Latin"), N_("Hangul"), N_("Cyrillic")}


def script_title(script: str) -> str:
    return _(script) if script in _TRANSLATED else script
