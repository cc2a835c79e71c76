"""The partition-based reducers against known answers: the papers' and other programs'."""

from functools import cache

import pandas as pd
import pytest

from rsbench.reducers.registry import make_reducer
from tests.support import REFERENCE, public_set, reference

PAPERS, PEERS = reference("papers"), reference("peers")

# For each set, its bins, then the attributes (from 1) and scales of coarse_cover and of stepwise_scale.
COST_BLIND = {
    "person": (4, "1,84,188,251 3333", "3,97,258 311"),
    "wpbc": (4, "1,3,4,6,7,13,32 3333332", "4,8,14,24,25,32 111332"),
    "wdbc": (4, "10,15,18,22,23,25,28,29 32232233", "3,6,8,21,23,27,28 1212122"),
    "glass": (20, "1,2,3,4,5,7 333333", "1,2,4,7 1123"),
    "image": (24, "1,2,14,15,18 33333", "1,2,15,18 1333"),
    "musk": (14, "19,33,42,88,108,158 333333", "6,42,84,108,127,131,158,161 33312322"),
    "abalone": (2, "1,2,3,4,5,6,7,8 21111111", "1,2,3,4,5,6,7,8 21111111"),
    "wine": (4, "1,2,5,10,12,13 333333", "6,7,10,12,13 13333"),
    "ionosphere": (4, "4,8,9,14,27,28,31,32 33333333", "14,15,18,24,28,31,33 3332331"),
}


@cache
def categorical_set(name):
    """As the other programs read it: every value, and a gap too, is a category."""
    X, y = public_set(name)
    return X.apply(lambda column: pd.factorize(column, use_na_sentinel=False)[0]).astype("category"), y


@pytest.mark.parametrize(
    ("case", "answer"),
    [
        (PAPERS[key], answer)
        for key in ("msds", "msds_inconsistent")
        for answer in PAPERS[key]["printed_algorithm"]
    ],
)
def test_msds_as_printed(case, answer):
    frame = pd.read_csv(REFERENCE / case["table"])
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    settings = {"delta": answer["delta"], "costs": case["finest_scale_costs"], "lambda": case["lambda"]}
    printed = make_reducer("msds", complete=False, **settings).fit(X, y)
    assert printed.selected_.tolist() == answer["selected"]
    assert printed.scales_.tolist() == answer["scales"]
    assert printed.ttc_ == answer["ttc"]
    assert printed.coverage_ == pytest.approx(answer["coverage"], abs=5e-5)
    complete = make_reducer("msds", **settings).fit(X, y)
    assert complete.coverage_ == 1
    assert complete.completed_ == (answer["coverage"] < 1)
    assert complete.ttc_ >= case["minimum_ttc"]


@pytest.mark.parametrize("dataset", COST_BLIND)
def test_cost_blind_selections(dataset):
    X, y = public_set(dataset)
    bins, *answers = COST_BLIND[dataset]
    for name, answer in zip(("coarse_cover", "stepwise_scale"), answers, strict=True):
        reducer = make_reducer(name, scales={"bins": bins}).fit(X, y)
        numbers, scales = zip(*sorted(zip(reducer.selected_ + 1, reducer.scales_, strict=True)), strict=True)
        assert f"{','.join(map(str, numbers))} {''.join(map(str, scales))}" == answer


@pytest.mark.parametrize("answer", PEERS["positive_region"])
def test_positive_region(answer):
    X, y = categorical_set(answer["dataset"])
    assert make_reducer("fixed", attributes=answer["attrs"]).fit(X, y).coverage_ == pytest.approx(
        answer["gamma"]
    )


@pytest.mark.parametrize("answer", PEERS["quickreduct"])
def test_quickreduct(answer):
    X, y = categorical_set(answer["dataset"])
    reduct = make_reducer("quickreduct").fit(X, y).reduct_
    assert list(reduct.selected) == answer["order"]
    assert [round(step.value * len(y)) for step in reduct.steps] == answer["pos_after_each"]


@pytest.mark.parametrize(
    "answer", [answer for answer in PEERS["impurity_reduct"] if answer["measure"] == "entropy"]
)
def test_entropy_reduct(answer):
    reduct = (
        make_reducer("entropy_reduct", core=False, prune=True)
        .fit(*categorical_set(answer["dataset"]))
        .reduct_
    )
    assert sorted(reduct.selected) == answer["selected"]
    assert [step.attribute for step in reduct.steps if not step.note] == answer["order"]


@pytest.mark.parametrize("answer", PEERS["all_reducts"], ids=lambda answer: answer["dataset"])
def test_pruning_searches_return_a_known_reduct(answer):
    if "rows" in answer:
        frame = pd.DataFrame(answer["rows"])
        X, y = frame.iloc[:, :-1].astype("category"), frame.iloc[:, -1]
    else:
        X, y = categorical_set(answer["dataset"])
    assert sorted(make_reducer("stepwise_scale").fit(X, y).selected_) in answer["reducts"]
    keeping_gamma = answer.get("positive_region_reducts", answer["reducts"])
    assert sorted(make_reducer("lambda_weighted").fit(X, y).selected_) in keeping_gamma
    steps = make_reducer("entropy_reduct").fit(X, y).reduct_.steps
    assert [step.attribute for step in steps if step.note == "core"] == answer["core"]
