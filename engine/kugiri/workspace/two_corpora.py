"""Two corpora as one, so that they can be compared like two groups."""

import numpy as np

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.inputs import Inputs
from kugiri.corpus.layer import Layer
from kugiri.corpus.variables import MISSING, Variable
from kugiri.fixed_terms import FixedTerm
from kugiri.messages import N_, _
from kugiri.monitor import Monitor
from kugiri.segmentation.saved import KIND as CUTS
from kugiri.workspace.word_analysis import WORDS
from kugiri.workspace.workspace import IMPORTED, Workspace


def side_by_side(
    workspace: Workspace, other: Workspace, layer: Layer | str | None, monitor: Monitor
) -> tuple[Workspace, Variable, Layer | None]:
    """Return a workspace with the other's documents behind these, which of the two each is from, and its words.

    Both must be cut alike: by the model behind `layer`, or as both were imported. Otherwise no words are returned,
    and they are for the caller to learn from the two together.
    """

    def join() -> Workspace:
        both = Workspace(Corpus.from_texts([*workspace.corpus.texts(), *other.corpus.texts()], monitor=monitor))
        both.definitions = workspace.definitions
        return both

    whole = workspace.where()
    both = whole.computed("two corpora", other.corpus, join, monitor).folding_case(workspace.fold_case)
    sides = np.concatenate([np.where(workspace.selected, 0, MISSING), np.where(other.selected, 1, MISSING)])
    grouping = Variable(
        _("the corpus"), [FixedTerm(N_("this corpus")), FixedTerm(N_("the other"))], sides.astype(np.int32)
    )
    own = workspace.layer(layer) if isinstance(layer, str) else layer
    if own is None:
        return both, grouping, None

    def cut_alike() -> Layer | None:
        runs = list(workspace.runs.values())
        run = next((each for each in runs if each.layer is own and each.model.part(CUTS)), None)
        if run:
            theirs = WORDS.apply(run.model, Inputs(other.corpus), monitor)
        elif own is workspace.layers.get(IMPORTED) and IMPORTED in other.layers:
            theirs = other.layers[IMPORTED]
        else:
            return None
        return Layer.joined([own, theirs.shifted(int(workspace.corpus.starts[-1]))])

    return both, grouping, whole.computed("words of two corpora", (other.corpus, own), cut_alike, monitor)
