"""A curve that is computed in turns is the curve of an unbroken run."""

from contextlib import suppress
from itertools import count

import pandas as pd
import pytest

import core
from core import pausing


def test_a_paused_curve_gains_a_row_in_each_turn_and_ends_the_same():
    P, other = core.MarginDistribution(gamma=1.5), core.MarginDistribution(gamma=0.5)
    sizes = [100, 10_000]
    for turn in count():
        with suppress(pausing.Paused), pausing.pause_after(0):
            in_turns = core.exact_learning_curve(P, sizes, rule="window")
            break
        if turn == 0:  # This evicts the tables of P.
            core.exact_learning_curve(other, sizes[:1], rule="window")
    assert turn == len(sizes)
    unbroken = core.exact_learning_curve(P, sizes, rule="window")
    pd.testing.assert_frame_equal(in_turns, unbroken, check_exact=True)


def test_rows_that_were_broken_off_start_afresh():
    def failing():
        yield 1
        raise KeyboardInterrupt

    with pytest.raises(pausing.Paused), pausing.pause_after(0):
        pausing.collect("key", failing())
    with pausing.pause_after(1000):
        with pytest.raises(KeyboardInterrupt):
            pausing.collect("key", failing())
        assert pausing.collect("key", iter([1, 2])) == [1, 2]
