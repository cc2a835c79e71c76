"""The rules by which figures and claims are judged."""

import pandas as pd
import pytest

from rsbench.papers.claims import beats, counted
from rsbench.papers.comparison import Comparison, Measured, Remark
from rsbench.papers.printed import PrintedFigure
from rsbench.papers.shipped.fsiar.claims import best_on


@pytest.mark.parametrize(
    ("supporting", "claimed", "verdict"),
    [(8, 0.8, "holds"), (7, 0.8, "partly"), (4, 0.8, "partly"), (3, 0.8, "does not hold"), (9, 1, "partly")],
)
def test_verdicts_follow_the_claimed_share(supporting, claimed, verdict):
    claim = counted("c", "nested", pd.Series(range(10)) < supporting, "sets", claimed)
    assert (claim.verdict, claim.evidence) == (verdict, f"{supporting} of 10 sets.")


@pytest.mark.parametrize(
    ("leads", "verdict"),
    [
        ([1, 2, 3], "holds"),
        ([5, 6, 7, 8, 9, 10, 11, -1, -2, -3], "holds"),
        ([2, 2, 2, 2, -1, -3], "partly"),
        ([1, 1, 1, 1, 1, 1, -1, -1, -1, -1], "does not hold"),
        ([1, 1, 1, 1, -9], "does not hold"),
        ([0, 0, 0], "does not hold"),
        ([], "not tested"),
    ],
)
def test_what_it_takes_to_beat_a_rival(leads, verdict):
    rival = pd.Series([80.0] * len(leads))
    assert beats("c", "nested", rival + leads, rival).verdict == verdict


@pytest.mark.parametrize(
    ("fruar", "stand_in", "verdict"), [(0, 0, "holds"), (0, 2, "cannot be tested"), (2, 0, "does not hold")]
)
def test_a_stand_in_never_decides_against_a_paper(fruar, stand_in, verdict):
    scores = pd.DataFrame({"fsiar": [1] * 10, "fruar": fruar, "all_attributes": 0, "stand_in": stand_in})
    assert best_on("c", "nested", scores, 9, "").verdict == verdict


@pytest.mark.parametrize(
    ("ours", "remarks", "judgement"),
    [
        (90.004, (), "equal"),
        (91.9, (Remark("A note."),), "within spread"),
        (92.1, (), "differs"),
        (90.0, (Remark("Why.", "not comparable"),), "not comparable"),
        (None, (Remark("Why.", "not comparable"),), "no result"),
    ],
)
def test_figures_are_judged_against_the_spread(ours, remarks, judgement):
    figure = PrintedFigure("5", "wine", "m", "knn", "accuracy", "90.00", digits=2)
    assert Comparison(figure, "m", Measured(ours, 2), Measured(), remarks).judgement == judgement


@pytest.mark.parametrize(
    ("ours", "judgement"), [(0.07698, "equal"), (0.0779, "equal"), (0.078, "differs"), (0.0769, "differs")]
)
def test_a_lost_digit_may_have_been_any(ours, judgement):
    figure = PrintedFigure("1", "iris", "m", "", "granularity", "0.077", digits=4, digits_lost=1)
    assert Comparison(figure, "m", Measured(ours), Measured()).judgement == judgement
