import multiprocessing
import threading

from kugiri.errors import InputError
from kugiri_app import kernels
from kugiri_app.jobs import Latest, Status


def until_cancelled(monitor):
    while True:
        monitor.progress(0.5)
        threading.Event().wait(0.005)


def test_a_superseded_result_never_lands(user):
    latest, landed, release = Latest(user.state.jobs, "Searching"), [], threading.Event()
    latest.start(lambda monitor: release.wait() and "old", landed.append)
    latest.start(lambda monitor: "new", landed.append)
    user.qtbot.waitUntil(lambda: landed == ["new"])
    release.set()
    user.wait()
    assert landed == ["new"]


def test_a_search_does_not_wait_for_training_and_cancel_stops_it(analyst):
    job = analyst.state.analyse("Training", until_cancelled, print)
    analyst.concordance.search.setText("ホテル")
    analyst.qtbot.waitUntil(lambda: len(analyst.concordance.table.table) == 3, timeout=60_000)
    analyst.qtbot.waitUntil(lambda: analyst.window.job_status.text.text() == "Training")
    analyst.press(analyst.window.job_status.cancel_button)
    assert job.status is Status.CANCELLED
    assert analyst.window.job_list.list.topLevelItem(0).text(1) == "Cancelled"


def test_bad_input_is_a_sentence_and_anything_else_a_fault(user):
    def refuse(monitor):
        raise InputError("{file} is empty.", file="<b>a</b>")

    user.state.jobs.start("Reading", refuse)
    user.wait()
    assert user.window.banner.isVisible() and user.window.banner.message.text() == "<b>a</b> is empty."
    user.state.jobs.start("Dividing", lambda monitor: 1 / 0)
    user.wait()
    assert isinstance(user.faults.pop(), ZeroDivisionError)


def test_closing_during_a_job_asks_and_then_stops_it(analyst):
    job = analyst.state.analyse("Training", until_cancelled, print)
    analyst.will_answer("Cancel")
    assert not analyst.window.close()
    assert job.status is Status.RUNNING
    analyst.will_answer("Stop it")
    assert analyst.window.close()
    analyst.wait()
    assert job.status is Status.CANCELLED


def test_waiting_for_a_cold_cache_says_so_and_can_be_cancelled(user, monkeypatch):
    class Child:
        def is_alive(self):
            return True

        terminate = join = is_alive

    monkeypatch.setattr(kernels.warm_up, "is_warm", lambda stage: False)
    user.state.kernels._children = dict.fromkeys(["phrases", "words"], Child())
    job = user.state.jobs.start("Learning", lambda monitor: user.state.kernels.wait_for("words", monitor))
    user.qtbot.waitUntil(lambda: "first use" in job.step)
    job.cancel()
    user.wait()
    assert job.status is Status.CANCELLED


def test_a_method_is_compiled_by_a_child_when_asked_for_and_the_wait_can_be_cancelled(user, monkeypatch):
    kernels = user.state.kernels
    monkeypatch.setattr("kugiri.workspace.warm_up.is_warm", lambda stage: stage != "methods.method.npylm")
    kernels.start()
    assert not multiprocessing.active_children()
    job = user.state.jobs.start("Learning", lambda monitor: kernels.wait_for("methods.method.npylm", monitor))
    user.qtbot.waitUntil(lambda: "first use" in job.step)
    assert len(multiprocessing.active_children()) == 1
    job.cancel()
    user.wait()
    assert job.status is Status.CANCELLED
