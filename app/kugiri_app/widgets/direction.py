"""Which way a text runs."""

import regex

RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")


def is_right_to_left(text: str) -> bool:
    """Go by most letters, not the first: a context begins anywhere, and Hebrew may open with a Latin name."""
    return bool(RIGHT_TO_LEFT.search(text)) and len(RIGHT_TO_LEFT.findall(text)) >= len(_LEFT_TO_RIGHT.findall(text))
