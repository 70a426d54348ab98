"""The pieces of a rule, as regular expressions. The grammar is built on them, and the editor colours by them."""

_LETTER = r"(?:(?!--?>)[^\s()&|!<>=+{}\[\]\"（）｛｝［］＆｜＜＞＝＋！“”‘])"
_END = rf"(?!{_LETTER})"

NAME_LINE = r"[*＊]"
COMMENT_LINE = r"(?:#|[^\S\n]+#(?!\S))"

TOKENS = {
    "VALUE": r"<>[^\s]+?-->(?:[^\s()]|\([^\s()]*\))+",
    "REFERENCE": r"<[*＊][^\n>]+>",
    "TEXT": r"'[^\n]+?'(?![^\s()&|!<>=+*/-])",
    "QUOTED": r'"(?:[^\n"]|"")+"',
    "NEAR": r"(?:near|seq) *\(",
    "POLARITY": r"(?:affirmed|negated) *\(",
    "RANGE": r"\[(?:[bd][0-9]{0,6}|[0-9]{1,6})\]",
    "OR": rf"\||[Oo][Rr]{_END}",
    "AND": rf"&|[Aa][Nn][Dd]{_END}",
    "NOT": rf"!(?!=)|[Nn][Oo][Tt]{_END}",
    "MEASURE": rf"(?:lw|lc|No\.)(?:{_END}|(?=[-*/]))",
    "NUMBER": rf"\d+(?:\.\d+)?(?:{_END}|(?=[*/]|-\d))(?!\+[^\s\d(]|--?>|=>)",
    "TAG": r"-->",
    "INFLECTION": r"->",
    "SURFACE": r"(?<=\S)=>(?=\S)",
    "JOIN": r"(?<=\S)\+(?=\S)",
    "COMPARE": r"[<>=!]=|>|<(?![>*＊])",
    "PLUS": r"\+",
    "MINUS": r"-",
    "TIMES": r"[*/]",
    "WORD": rf"(?!(?:[Oo][Rr]|[Aa][Nn][Dd]|[Nn][Oo][Tt]){_END})(?![-*/'’]){_LETTER}+",
    "MEMBER": rf"(?:(?!-){_LETTER})+",
    "LABEL": rf"(?:{_LETTER}|=(?![=>]))+",
}
"""Where two fit the text and the grammar, the earlier wins."""

PIECE = "|".join(f"(?P<{name}>{pattern})" for name, pattern in TOKENS.items() if name != "LABEL") + r"|\S"
"""The next piece, with no grammar to go by: enough to colour a rule, or to word an error."""
