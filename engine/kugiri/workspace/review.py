"""Correcting the words of a workspace, and having the rest of it learn from that."""

import threading
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest

import numpy as np

from kugiri.arrays import Array, Mask
from kugiri.corpus.decisions import CUT, JOIN, REDO, UNDO, UNKNOWN, Decision, Step
from kugiri.corpus.layer import Layer
from kugiri.corpus.scores import measure_table
from kugiri.errors import InputError
from kugiri.monitor import Monitor
from kugiri.project.review_settings import CURVE, FIRST, GUIDELINES, PACKET, SET_ASIDE, TAGS
from kugiri.review import edits, everywhere
from kugiri.review.exchange import annotation_layer, layer_decisions
from kugiri.review.sentences import Sentences
from kugiri.review.shown import Fix, Flag, Occurrence, Place, Progress, Retraining, SentenceView, Tag
from kugiri.review.suggested import Suggested
from kugiri.review.view import flags_of, sentence_view
from kugiri.table import Table
from kugiri.workspace.retraining import Trainer
from kugiri.workspace.workspace import Workspace, checked_name

DOUBTFUL = 0.2
"""The least doubt at which "next doubtful place" stops."""

_SET_ASIDE_EVERY = 5


class Review:
    """One person's work on a workspace, over a base layer of suggestions.

    Sentences have numbers from 0, and offsets count code points in a sentence's text. Each edit is one step, saved
    before it returns, and costs time in proportion to its sentence. Making a `Review`, and each method that takes a
    monitor, reads the whole corpus: the window does those in a job. Any thread may call any method.
    """

    def __init__(
        self,
        workspace: Workspace,
        annotator: str = "",
        base: str = "",
        *,
        megabytes: int | None = None,
        monitor: Monitor | None = None,
    ) -> None:
        """`base` names a layer: by default the one last reviewed, or else the newest.

        In a project made from a packet, the annotator is the one that the packet is for. Retraining cuts only so many
        `megabytes` of the text anew, and with 0 all. By default it cuts all, or 20 of a corpus that is over 100.
        """
        self.workspace, self.journal = workspace, workspace.journal
        self.annotator = checked_name(self.journal.recall(PACKET, {}).get("annotator") or annotator or "annotator")
        self.sentences = Sentences.of(workspace.corpus, monitor)
        """`len()` of it is their number, and `starts` and `ends` are their positions in the corpus."""
        self._trainer = Trainer(workspace, self.sentences, base, megabytes)
        self._held: tuple[int, Suggested] | None = None
        self._editing = threading.RLock()
        self._reviewed: tuple[int, Mask] | None = None
        self._lists: dict[str, tuple[object, Array]] = {}
        self.reviewed()

    # Looking

    def view(self, sentence: int) -> SentenceView:
        """Return a sentence as it stands."""
        self._check(sentence)
        suggested = self._held[1] if self._held and self._held[0] == sentence else self._trainer.suggested
        set_aside = sentence in self.sample
        return sentence_view(self.journal.ledger, self.sentences, sentence, suggested, self.annotator, set_aside)

    def reading(self, sentence: int, who: str | None) -> SentenceView:
        """Return a sentence with only one person's own decisions, or with None the result of everyone's."""
        self._check(sentence)
        ledger, suggested = self.journal.ledger, self._trainer.suggested
        return sentence_view(ledger, self.sentences, sentence, suggested, who or "", False, alone=who is not None)

    def hold(self, sentence: int) -> SentenceView:
        """Put the cursor on a sentence, and return it. No retraining changes its suggestions until another is held."""
        if not self._held or self._held[0] != sentence:
            self._held = sentence, self._trainer.suggested
        return self.view(sentence)

    def sentence_at(self, document: int, offset: int) -> int:
        """Return the sentence at an offset in the document with this number, or the one before it."""
        return self.sentences.at(int(self.workspace.corpus.starts[document]) + offset)

    def reviewed(self) -> Mask:
        """Return which sentences have been accepted, by anyone."""
        ledger = self.journal.ledger
        with self._editing:
            if not self._reviewed or self._reviewed[0] != ledger.version:
                self._reviewed = ledger.version, self.sentences.accepted(ledger, 0, len(self.sentences))
            return self._reviewed[1]

    def progress(self) -> Progress:
        reviewed, sample = self.reviewed(), self.sample
        return Progress(int(np.count_nonzero(reviewed)), len(reviewed), int(reviewed[sample].sum()), len(sample))

    def table(self) -> Table:
        """Return `measure value` for the progress."""
        reviewed, total, sample_reviewed, sample = self.progress()
        counts = {"sentences": total, "reviewed": reviewed, "set_aside": sample, "set_aside_reviewed": sample_reviewed}
        return measure_table(counts | {"annotators": len(self.annotators()), "flags": len(self.flags())})

    def flags(self) -> list[Flag]:
        """Return every flag, in text order."""
        return flags_of(self.journal.ledger.decisions(), self.sentences)

    def queue(self, count: int = 20, selected: Mask | None = None) -> list[int]:
        """Return sentences that are not yet reviewed, in the selected documents: first those that teach the most.

        Until the first retraining they are in text order. A packet's common sample goes first, and every fifth is
        from the set-aside sample. This ranks the whole corpus: call it after `retrain`, in the same job.
        """
        selected = self.workspace.selected if selected is None else selected
        waiting = ~self.reviewed() & selected[self.sentences.documents]
        first, sample = (chosen[waiting[chosen]] for chosen in (self._listed(FIRST), self.sample))
        waiting[first] = waiting[sample] = False
        ranked = self._trainer.ranked(np.flatnonzero(waiting), count)
        runs = [ranked[start : start + _SET_ASIDE_EVERY - 1] for start in range(0, len(ranked), _SET_ASIDE_EVERY - 1)]
        mixed = (run + aside for run, aside in zip_longest(runs, sample[:, None].tolist(), fillvalue=list[int]()))
        done = self.progress()  # A queue that is asked for anew after each sentence never reaches its fifth place.
        due = sample[: int(done.reviewed + 1 >= _SET_ASIDE_EVERY * (done.set_aside_reviewed + 1))]
        return list(islice(dict.fromkeys(chain(first.tolist(), due.tolist(), *mixed)), count))

    def next_doubtful(self, sentence: int, offset: int, queue: Iterable[int] = ()) -> Place | None:
        """Return the next undecided gap that is doubtful or disputed: after this offset, or else in `queue`."""
        for number in chain([sentence], (other for other in queue if other != sentence)):
            for gap in self.view(number).gaps:
                open_to_doubt = gap.disputed or (gap.state is None and gap.doubt >= DOUBTFUL)
                if open_to_doubt and (number != sentence or gap.offset > offset):
                    return Place(number, gap.offset)
        return None

    # Deciding

    def cut(self, sentence: int, offset: int) -> SentenceView:
        """Decide that a word begins at an offset, which must be that of a gap. Each edit returns the new view."""
        return self._edit("cut", sentence, edits.gap(self.view(sentence), offset, CUT))

    def join(self, sentence: int, offset: int) -> SentenceView:
        return self._edit("join", sentence, edits.gap(self.view(sentence), offset, JOIN))

    def leave_unknown(self, sentence: int, offset: int) -> SentenceView:
        """Decide that a gap cannot be told. It is not learned from, and accepting the sentence leaves it so."""
        return self._edit("unknown", sentence, edits.gap(self.view(sentence), offset, UNKNOWN))

    def tag(self, sentence: int, offset: int, tag: str) -> SentenceView:
        """Tag the word at an offset, which also decides that it is a word. An empty tag takes one away."""
        return self._edit("tag", sentence, edits.tag(self.view(sentence), offset, "_".join(tag.split())))

    def accept(self, sentence: int) -> SentenceView:
        """Decide each gap as shown, but for the unknown ones, and each suggested tag that is in the tag set."""
        return self._edit("accept", sentence, edits.accept(self.view(sentence), {tag.name for tag in self.tags}))

    def flag(self, sentence: int, offset: int, note: str = "") -> SentenceView:
        """Flag the word at an offset, or change the note of its flag."""
        word = self.view(sentence).word_at(offset)
        return self._edit("flag", sentence, [edits.Edit(word.start, word.end, "flag", note)])

    def unflag(self, flag: Flag) -> SentenceView:
        return self._edit("unflag", flag.sentence, [edits.Edit(flag.start, flag.end, "unflag")])

    def occurrences(self, sentence: int, start: int, end: int, monitor: Monitor | None = None) -> Fix:
        """Return a stretch of a sentence, such as a word, as it is shown, with the other places that have its text."""
        view, words = self.view(sentence), self.suggested
        return everywhere.find(self.journal.ledger, self.sentences, words, view, start, end, monitor or Monitor())

    def fix_everywhere(self, fix: Fix, chosen: Iterable[Occurrence]) -> None:
        """Cut and tag the chosen occurrences as `fix` has it, in one step."""
        ledger = self.journal.ledger
        decisions = [
            decision
            for place in chosen
            for decision in edits.decisions(ledger, self.annotator, place.position, everywhere.edits_of(fix, place))
        ]
        self.record("everywhere", decisions)

    @property
    def can_undo(self) -> bool:
        return self.journal.ledger.to_undo(self.annotator) is not None

    @property
    def can_redo(self) -> bool:
        return self.journal.ledger.to_redo(self.annotator) is not None

    def undo(self) -> Place | None:
        """Take back this person's last step, be it a key, an import or a merge. Return where it was, if anywhere."""
        with self._editing:
            return self._turn(UNDO, self.journal.ledger.to_undo(self.annotator))

    def redo(self) -> Place | None:
        with self._editing:
            return self._turn(REDO, self.journal.ledger.to_redo(self.annotator))

    def record(self, action: str, decisions: Sequence[Decision], *, seen: bool = True) -> None:
        """Save decisions as one step of this person's. `seen` says that they were made over the suggestions."""
        if decisions:
            step = Step.new(self.annotator, action, decisions, shown=self.shown if seen else "")
            self._append(step, step)

    def append(self, steps: Sequence[Step]) -> None:
        """Save steps that were made elsewhere, all or none."""
        with self._editing:
            self.journal.append(steps, self._trainer.settings)
            self.reviewed()

    # The set-up, which is saved with the project and travels in packets

    @property
    def in_packet(self) -> bool:
        """Whether the project was made from a packet."""
        return bool(self.journal.recall(PACKET, None))

    @property
    def tags(self) -> list[Tag]:
        return [Tag(*tag) for tag in self.journal.recall(TAGS, [])]

    def set_tags(self, tags: Iterable[Tag]) -> None:
        """Replace the tag set. Words keep the tags that they have."""
        self.journal.remember(TAGS, edits.checked_tags(tags))

    @property
    def guidelines(self) -> str:
        return self.journal.recall(GUIDELINES, "")

    def set_guidelines(self, text: str) -> None:
        self.journal.remember(GUIDELINES, text)

    @property
    def sample(self) -> Array:
        """The numbers of the set-aside sentences, which are scored on and never learned from."""
        return self._listed(SET_ASIDE)

    def set_aside(self, count: int = 50, seed: int = 1) -> None:
        """Grow the set-aside sample to `count` random sentences, but to no more than a fifth of all.

        It takes only sentences that nobody has touched, and it never shrinks.
        """
        free = ~self.sentences.touched(self.journal.ledger.decisions())
        free[self.sample] = False
        more = min(count, len(free) // _SET_ASIDE_EVERY) - len(self.sample)
        if more > 0:
            chosen = np.random.default_rng(seed).permutation(np.flatnonzero(free))[:more]
            self.journal.remember(SET_ASIDE, self.journal.recall(SET_ASIDE, []) + self.sentences.stored(chosen))

    # Learning

    @property
    def base(self) -> str:
        """The name of the layer that the suggestions began from."""
        return self._trainer.base

    @property
    def suggested(self) -> Suggested:
        return self._trainer.suggested

    @property
    def suggestions(self) -> Layer:
        """The model's words now."""
        return self.suggested.whole()

    @property
    def suggests_everywhere(self) -> bool:
        """Whether the suggestions reach every document that has text. Those imported later lack them."""
        bounds, suggested = self.workspace.corpus.starts, self.suggested
        lacking = np.diff(self.sentences.starts.searchsorted(bounds)) > 0
        for layer in filter(None, [suggested.layer, suggested.under]):
            lacking &= np.diff(layer.starts.searchsorted(bounds)) == 0
        return not lacking.any()

    @property
    def shown(self) -> str:
        """A fingerprint of the suggestions that the review began from."""
        return self._trainer.fingerprint

    @property
    def layer_name(self) -> str:
        """The name of the corrected layer in `workspace.layers`: "corrected", unless that was taken."""
        return self._trainer.layer_name

    @property
    def out_of_date(self) -> bool:
        """Whether anything was decided since the corrected layer was last made."""
        return self.journal.corrected_at != self.journal.ledger.version

    @property
    def curve(self) -> list[tuple[int, float]]:
        """Word F1 on the reviewed set-aside sentences, by the number of other sentences reviewed."""
        return sorted(dict(self.journal.history(CURVE)).items())

    def retrain(self, monitor: Monitor | None = None) -> Retraining:
        """Learn from the decisions, cut the corpus again, and renew the corrected layer. The first call is slow."""
        return self._trainer.retrain(self.reviewed().copy(), self.sample, monitor or Monitor())

    def corrected(self) -> Layer:
        """Return the corrected layer, with every decision up to now laid over the latest suggestions."""
        return self._trainer.corrected()

    def save_layer(self, monitor: Monitor | None = None) -> None:
        """Keep the retrained suggestions for the next opening. This writes a whole layer, so call it on leaving."""
        self._trainer.save(monitor or Monitor())

    # Exchange

    def annotators(self) -> list[str]:
        """Return everyone with a reading of their own. The adjudicated result is nobody's."""
        return self.journal.ledger.annotators()

    def annotation(self, who: str | None = None, *, fill: bool = False) -> Layer:
        """Return a person's decisions, or by default the result of everyone's, with nothing of the model's.

        The column `gap` is "?" where the gap before a token is unknown or undecided, and `class` holds the tags.
        Sentences with no decision are absent. With `fill`, the model decides those gaps instead.
        """
        if who is not None and who not in (names := self.annotators()):
            raise InputError("{name} has decided nothing here. These have: {names}.", name=who, names=", ".join(names))
        return annotation_layer(self.journal.ledger, self.sentences, who, self.suggested if fill else None)

    def import_annotation(self, layer: Layer, who: str = "") -> int:
        """Take such a layer over this corpus as a person's decisions, in one step. Return the sentences changed."""
        who = checked_name(who or self.annotator)
        found = layer_decisions(self.journal.ledger, layer, who, "own" if who == self.annotator else "given")
        self.record("import", list(chain.from_iterable(found)), seen=False)
        return len(found)

    def _check(self, sentence: int) -> None:
        if not 0 <= sentence < len(self.sentences):
            raise InputError("There is no sentence {number}.", number=sentence)

    def _edit(self, action: str, sentence: int, changes: Sequence[edits.Edit]) -> SentenceView:
        start, end = self.sentences.span(sentence)
        self.record(action, edits.decisions(self.journal.ledger, self.annotator, start, changes, end))
        return self.view(sentence)

    def _turn(self, action: str, target: Step | None) -> Place | None:
        if target is None:
            return None
        self._append(Step.new(self.annotator, action, target=target.name), target)
        for decision in self.journal.ledger.placed(target.decisions[:1]):
            sentence = self.sentences.at(decision.start)
            return Place(sentence, decision.start - self.sentences.span(sentence)[0])
        return None

    def _append(self, step: Step, cause: Step) -> None:
        """Save a step, and look again at only those sentences that its cause may have made reviewed or not."""
        ledger = self.journal.ledger
        with self._editing:
            reviewed, accepts = self.reviewed(), [each for each in cause.decisions if each.kind == "accept"]
            self.journal.append([step], self._trainer.settings)
            if cause.decisions and len(accepts) <= 1:
                for decision in ledger.placed(accepts):
                    first, stop = self.sentences.at(decision.start), self.sentences.at(decision.end - 1) + 1
                    reviewed[first:stop] = self.sentences.accepted(ledger, first, stop)
                self._reviewed = ledger.version, reviewed

    def _listed(self, key: str) -> Array:
        """Return the sentences that a saved list of places names."""
        places = self.journal.recall(key, ())
        if key not in self._lists or self._lists[key][0] is not places:
            self._lists[key] = places, self.sentences.found(self.journal.ledger, places)
        return self._lists[key][1]
