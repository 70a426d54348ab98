"""What each table is called by a screen reader and in a report. Its name, which exported files take, is fixed."""

from kugiri.messages import N_, _

_TITLES = {
    "agreement": N_("Agreement"),
    "candidates": N_("Candidates"),
    "class words": N_("Words of the class"),
    "classes": N_("Classes"),
    "codes": N_("Codes"),
    "collocates": N_("Collocates"),
    "comparison": N_("Comparison"),
    "concordance": N_("Concordance"),
    "containing strings": N_("Containing strings"),
    "cross-table": N_("Cross-table"),
    "deciding strings": N_("Deciding strings"),
    "differences": N_("Differences"),
    "disagreements": N_("Disagreements"),
    "documents": N_("Documents"),
    "domains": N_("Domains"),
    "edges": N_("Edges"),
    "flags": N_("Flags"),
    "group-words": N_("Words of the group"),
    "groups": N_("Groups"),
    "import-report": N_("Import report"),
    "learners": N_("Learners"),
    "left-extensions": N_("Extensions to the left"),
    "lines": N_("Lines"),
    "list": N_("List"),
    "matches": N_("Matches"),
    "nearest": N_("Nearest"),
    "nodes": N_("Words"),
    "occurrences": N_("Occurrences"),
    "phrase-by-document": N_("By document"),
    "phrases": N_("Phrases"),
    "predictions": N_("Predictions"),
    "preview": N_("Preview"),
    "right-extensions": N_("Extensions to the right"),
    "scores": N_("Scores"),
    "scores by class": N_("Scores by class"),
    "scripts": N_("Scripts"),
    "suggestions": N_("Also in the text"),
    "terms": N_("Terms"),
    "trend": N_("Trend"),
    "values": N_("Values"),
    "variables": N_("Variables"),
    "vocabulary": N_("Vocabulary"),
    "word-groups": N_("Word groups"),
    "words": N_("Words"),
}


def table_title(name: str) -> str:
    return _(_TITLES.get(name, name))
