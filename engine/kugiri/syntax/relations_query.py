"""What a search by relation asks for."""

from dataclasses import dataclass

from kugiri.messages import N_
from kugiri.settings import Settings, setting

FAMILIES = {
    "modifiers": (N_("Modifiers"), {"amod", "nmod", "nummod", "compound", "appos", "acl", "advmod", "advcl", "obl"}),
    "subjects": (N_("Subjects"), {"nsubj", "csubj", "nsubjpass", "csubjpass"}),
    "objects": (N_("Objects"), {"obj", "iobj", "dobj"}),
}
"""Names for several relations of either version of Universal Dependencies."""


@dataclass(frozen=True, kw_only=True)
class RelationQuery(Settings):
    head: str = setting("", "Head", "The word that others depend on. Write eat|drink for either of two.")
    head_tag: str = setting("", "Head's tag", "The tag of the head, such as VERB.")
    relation: str = setting(
        "",
        "Relation",
        "A relation such as obj, with its subtypes; or modifiers, subjects or objects. By default any.",
    )
    dependent: str = setting("", "Dependent", "The word that depends on the head.")
    dependent_tag: str = setting("", "Dependent's tag", "The tag of the dependent, such as ADJ.")
    lemmas: bool = setting(True, "By lemma", "Find and count the forms of a word together, where it has a lemma.")
