"""Nothing that was acknowledged is lost."""

import copy
import random
import sqlite3
from contextlib import closing

import pytest

import kugiri
from kugiri.review.readings import Readings
from tests.kugiri.project.samples import start
from tests.kugiri.review.reviews import TAXI, review_of

BURST = """
review = kugiri.Review(kugiri.open(sys.argv[1]), "A")
for key in range(200):
    (review.cut if key % 5 else review.join)(0, 1 + key % 12)
    print(key)
sys.stdin.read()
"""
TEXTS = [TAXI, "海が青い", "空も青い"]


@pytest.mark.parametrize("seen", [3, 150])
def test_every_acknowledged_key_is_there_in_order_after_a_kill(tmp_path, seen):
    review_of(TAXI, project=tmp_path / "p.kugiri")
    with start(BURST, tmp_path / "p.kugiri") as process:
        acknowledged = [process.stdout.readline() for _ in range(seen)]
        process.kill()
        acknowledged += process.stdout.readlines()
    steps = kugiri.open(tmp_path / "p.kugiri").journal.ledger.steps
    keys = [("cut" if key % 5 else "join", 1 + key % 12) for key in range(200)]
    assert len(acknowledged) <= len(steps) <= len(acknowledged) + 1
    assert [(step.action, step.decisions[0].start) for step in steps] == keys[: len(steps)]


def test_a_key_that_cannot_be_saved_is_not_shown(tmp_path):
    review = review_of(TAXI, project=tmp_path / "p.kugiri")
    (tmp_path / "p.kugiri").rename(tmp_path / "moved.kugiri")
    with pytest.raises(kugiri.InputError):
        review.cut(0, 1)
    assert review.view(0).gaps[0].state is None and not review.can_undo


def test_a_damaged_log_is_one_sentence(tmp_path):
    review_of(TAXI, project=tmp_path / "p.kugiri").cut(0, 1)
    with closing(sqlite3.connect(tmp_path / "p.kugiri/project.sqlite")) as database, database:
        database.execute("UPDATE decisions SET value = '||'")
    with pytest.raises(kugiri.InputError, match="is damaged"):
        kugiri.open(tmp_path / "p.kugiri")


class PlainLog:
    """Whole copies of the state, one for each step."""

    def __init__(self):
        self.done, self.undone, self.steps = [{"own": {}, "rulings": {}, "merged": {}, "merged_steps": 0}], [], 0

    @property
    def now(self):
        return self.done[-1]

    def step(self):
        self.done.append(copy.deepcopy(self.now))
        self.undone.clear()
        self.steps += 1
        return self.now

    def undo(self):
        if len(self.done) > 1:
            self.undone.append(self.done.pop())
            self.steps += 1

    def redo(self):
        if self.undone:
            self.done.append(self.undone.pop())
            self.steps += 1

    def decide(self, sentence, marks):
        informed = any(number == sentence for number, _offset in self.now["merged"] | self.now["rulings"])
        self.step()["rulings" if informed else "own"].update({(sentence, n): mark for n, mark in marks.items()})

    def result(self, place):
        own, merged = self.now["own"].get(place), self.now["merged"].get(place)
        known = {own, merged} & {"|", "-"}
        return self.now["rulings"].get(place) or ("." if len(known) > 1 else "".join(known) or own or merged or ".")


def press(review, model, chance):
    sentence = chance.randrange(len(TEXTS))
    key, offset = chance.choice(["|", "-", "?", "accept", "undo", "undo", "redo"]), chance.randrange(1, 4)
    if key in ("undo", "redo"):
        getattr(review, key)()
        getattr(model, key)()
    elif key == "accept":
        gaps = review.view(sentence).gaps
        model.decide(sentence, {gap.offset: "?" if gap.state == "unknown" else "-|"[gap.cut] for gap in gaps})
        review.accept(sentence)
    else:
        {"|": review.cut, "-": review.join, "?": review.leave_unknown}[key](sentence, offset)
        model.decide(sentence, {offset: key})


def check(review, model):
    readings, starts = Readings(review.journal.ledger), set(review.corrected().starts.tolist())
    for sentence, text in enumerate(TEXTS):
        for offset in range(1, len(text)):
            place, position = (sentence, offset), int(review.sentences.starts[sentence]) + offset
            assert chr(readings.of("lead").marks[position]) == model.now["own"].get(place, ".")
            assert chr(readings.of("A").marks[position]) == model.now["merged"].get(place, ".")
            assert chr(readings.result.marks[position]) == model.result(place)
            assert model.result(place) != "|-"[position in starts]
    assert (review.can_undo, review.can_redo) == (len(model.done) > 1, bool(model.undone))
    assert review.reviewed().tolist() == [review.view(number).accepted for number in range(len(TEXTS))]


@pytest.mark.parametrize("seed", range(4))
def test_random_work_agrees_with_a_plain_model_of_the_log(tmp_path, seed):
    chance, project, model, theirs = random.Random(seed), tmp_path / "p.kugiri", PlainLog(), PlainLog()
    lead = review_of(*TEXTS, who="lead", project=project)
    [handed] = kugiri.hand_out(lead, ["A"], tmp_path)
    annotator = kugiri.Review(kugiri.open_packet(handed.path))
    for action in chance.choices(["lead", "annotator", "merge", "reopen", "retrain"], [12, 5, 3, 2, 1], k=100):
        if action == "lead":
            press(lead, model, chance)
        elif action == "annotator":
            press(annotator, theirs, chance)
        elif action == "merge":
            kugiri.save_packet(annotator.workspace, handed.path)
            kugiri.merge(lead, [handed.path])
            if theirs.steps > model.now["merged_steps"]:
                model.step().update(merged=dict(theirs.now["own"]), merged_steps=theirs.steps)
        elif action == "reopen":
            lead.save_layer()
            lead = kugiri.Review(kugiri.open(project), "lead")
        else:
            lead.retrain()
        check(lead, model)
