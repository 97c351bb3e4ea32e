import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ui import turns


def test_reruns_do_not_overlap_even_after_one_fails(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 60)
    steps = []

    @turns.turn()
    def rerun(user):
        steps.append(user)
        time.sleep(0.005)
        steps.append(user)
        return 1 / user

    with ThreadPoolExecutor(8) as threads:
        reruns = [threads.submit(rerun, user) for user in range(8)]
    assert steps[::2] == steps[1::2]
    assert sorted(steps[::2]) == list(range(8))
    with pytest.raises(ZeroDivisionError):
        reruns[0].result()


def test_a_slow_rerun_holds_up_nobody_for_long():
    served = threading.Event()
    with turns.turn():
        threading.Thread(target=turns.turn()(served.set)).start()
        assert served.wait(60)
