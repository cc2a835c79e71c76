import signal
from math import fsum

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import LinearConstraint, milp

from benchmarks import savings
from rsbench.data.loading import availability, load_as_published
from rsbench.errors import InputError
from rsbench.reducers.exact.min_cost import MinCost
from rsbench.reducers.partitions.msds import MSDS
from tests.literal import exact
from tests.literal.partitions import bill, price_list
from tests.support import REFERENCE, public_set, reference

PRICES = {
    "whole": lambda rng, count: np.sort(rng.integers(1, 30, count))[::-1],
    "real": lambda rng, count: np.sort(rng.random(count))[::-1],
    "unordered and free": lambda rng, count: rng.integers(0, 4, count),
    "equal": lambda rng, count: np.full(count, 2.5),
    "tiny": lambda rng, count: rng.integers(1, 9, count) * 1e-200,
    "huge": lambda rng, count: rng.integers(1, 9, count) * 1e200,
    "far apart": lambda rng, count: rng.integers(1, 9, count) * rng.choice([1, 10**14]),
}


def random_scales(rng, rows, width, values):
    """Each attribute's nested columns, the finest first."""
    finest = rng.integers(values, size=(width, rows))
    return [[column >> shift for shift in range(rng.integers(1, 4))] for column in finest]


def frame_of(scales):
    return pd.DataFrame({f"a{a}@{s}": c for a, own in enumerate(scales) for s, c in enumerate(own, 1)})


def random_classes(rng, rows, count):
    return rng.permutation(np.arange(rows) % count)


def chosen_by(fitted):
    return dict(zip(fitted.selected_.tolist(), fitted.scales_.tolist(), strict=True))


@pytest.fixture(scope="module")
def noise():
    """A table that takes a real search."""
    rng = np.random.default_rng(0)
    return rng.random((120, 24)), random_classes(rng, 120, 2)


@pytest.mark.parametrize("kind", PRICES)
def test_equals_brute_force(kind):
    rng = np.random.default_rng(list(PRICES).index(kind))
    for _ in range(40):
        rows, width = rng.integers(6, 30), rng.integers(3, 7)
        scales, y = random_scales(rng, rows, width, rng.choice([2, 4, 8])), random_classes(rng, rows, 3)
        prices = [PRICES[kind](rng, len(own)).tolist() for own in scales]
        shuffled = rng.permutation(width).tolist()
        include, exclude = shuffled[: rng.choice([0, 0, 1])], shuffled[1 : 1 + rng.choice([0, 0, 1, 2])]
        rules = {"exclude": exclude, "redundancy": int(rng.choice([1, 1, 2, 3]))}
        fitted = MinCost(costs=prices, include=include, **rules).fit(frame_of(scales), y)
        chosen, covers = chosen_by(fitted), exact.cover_test(scales, y, **rules)

        assert covers(chosen) and set(include) <= set(chosen) and not set(exclude) & set(chosen)
        assert fitted.ttc_ == fitted.lower_bound_ == fsum(prices[a][s - 1] for a, s in chosen.items())
        assert fitted.optimal_ and fitted.gap_ == 0
        if not covers({}):
            least = exact.least_cost(scales, y, price_list(scales, prices), include, **rules)
            assert fitted.ttc_ == pytest.approx(least, rel=1e-15, abs=0)
            for spare in set(chosen) - set(include):
                assert not covers({a: s for a, s in chosen.items() if a != spare})
        whole = exact.generalised_decisions(np.array([own[0] for own in scales]).T, y)
        part = exact.generalised_decisions(np.array([scales[a][s - 1] for a, s in chosen.items()]).T, y)
        assert fitted.coverage_ == np.mean([a <= b for a, b in zip(part, whole, strict=True)])


@pytest.mark.parametrize("kind", ["whole", "real", "unordered and free", "equal"])
def test_shared_costs_equal_brute_force(kind):
    rng = np.random.default_rng(list(PRICES).index(kind))
    for _ in range(60):
        rows, width = rng.integers(6, 24), rng.integers(3, 7)
        scales, y = random_scales(rng, rows, width, rng.choice([4, 8])), random_classes(rng, rows, 3)
        owns = [PRICES[kind](rng, len(own)) for own in scales]
        costs = [
            {
                "price": (own + rng.choice([0, 1, 8, 8])).tolist(),
                "group": rng.integers(2),
                "discounted": own[0],
            }
            for own in owns
        ]
        include = rng.permutation(width - 1)[: rng.choice([0, 0, 1])].tolist()
        rules = {"exclude": [width - 1][: rng.integers(2)], "redundancy": int(rng.choice([1, 1, 2]))}
        fitted = MinCost(costs=costs, include=include, **rules).fit(frame_of(scales), y)
        prices, covers = price_list(scales, costs), exact.cover_test(scales, y, **rules)

        assert fitted.optimal_ and covers(chosen_by(fitted))
        assert fitted.ttc_ == pytest.approx(bill(prices, chosen_by(fitted)))
        if not covers({}):
            assert fitted.ttc_ == pytest.approx(exact.least_cost(scales, y, prices, include, **rules))


@pytest.mark.parametrize("seed", range(4))
def test_shared_costs_equal_an_integer_program(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(24, 18)), random_classes(rng, 24, 2)
    own, groups, fees = rng.integers(0, 9, 18), rng.integers(6, size=18), rng.integers(5, 40, 6)
    i, j = np.nonzero(y[:, None] < y)
    rules = [
        LinearConstraint(np.pad(X[i] != X[j], ((0, 0), (0, 6))), lb=1),
        LinearConstraint(np.hstack([np.eye(18), -np.eye(6)[groups]]), ub=0),
    ]
    least = milp(np.append(own, fees), constraints=rules, integrality=1).fun
    costs = [{"price": p + fees[g], "group": g, "discounted": p} for p, g in zip(own, groups, strict=True)]
    fitted = MinCost(costs=costs, nominal=range(18)).fit(X, y)
    assert fitted.optimal_ and fitted.ttc_ == pytest.approx(least)
    assert MinCost(costs=costs, nominal=range(18), work_limit=5e5).fit(X, y).lower_bound_ <= least


@pytest.mark.parametrize(
    ("rows", "width", "ones"), [(40, 20, 0.5), (24, 70, 0.5), (40, 130, 0.03), (90, 40, 0.1)]
)
def test_equal_prices_give_the_size_that_the_weighted_search_proves(rows, width, ones):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        X, y = rng.random((rows, width)) < ones, random_classes(rng, rows, 2)
        fewest = MinCost().fit(X, y)
        weighted = MinCost(costs=[1] * width + [2]).fit(np.column_stack([X, np.zeros(rows)]), y)
        assert fewest.optimal_ and weighted.optimal_
        assert (fewest.ttc_, fewest.coverage_) == (weighted.ttc_, 1)


def test_equal_prices_give_an_honest_gap_and_the_same_answer_again():
    rng = np.random.default_rng(0)
    X, y = rng.integers(2, size=(120, 30)), random_classes(rng, 120, 2)
    optimum = MinCost(costs=[3] * 30, include=[7]).fit(X, y)
    limited = [MinCost(costs=[3] * 30, include=[7], work_limit=n).fit(X, y) for n in (0, 3e7, 3e7)]
    assert optimum.optimal_ and limited[1].reduct_ == limited[2].reduct_
    assert limited[0].lower_bound_ < limited[1].lower_bound_ < optimum.ttc_
    for fitted in limited:
        assert not fitted.optimal_ and fitted.coverage_ == 1 and 7 in fitted.selected_
        assert optimum.ttc_ <= fitted.ttc_ <= MSDS(costs=[3] * 30).fit(X, y).ttc_ + 3


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
@pytest.mark.parametrize(("shape", "lambda_"), [((300, 200), None), ((300, 200), 1.5), ((30_000, 30), None)])
def test_ctrl_c_ends_the_search_wherever_it_strikes(shape, lambda_):
    rng = np.random.default_rng(0)
    X, y = rng.random(shape), random_classes(rng, shape[0], 2)
    MinCost(lambda_=lambda_, work_limit=1e8).fit(X[:300], y[:300])  # compiles the kernels
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for seconds in np.linspace(0.02, 0.08, 10):
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            with pytest.raises(KeyboardInterrupt):
                MinCost(lambda_=lambda_).fit(X, y)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize("redundancy", [1, 2, 3])
@pytest.mark.parametrize("kind", ["whole", "real"])
def test_equals_an_integer_program_beyond_brute_force(kind, redundancy):
    rng = np.random.default_rng(redundancy)
    scales, y = random_scales(rng, 24, 16, 6), random_classes(rng, 24, 2)
    prices = [(10 * PRICES[kind](rng, len(own)) + 5).tolist() for own in scales]
    columns, (i, j) = frame_of(scales).to_numpy(), np.nonzero(y[:, None] < y)
    owner = np.repeat(np.eye(len(scales)), [len(own) for own in scales], axis=1)
    rules = [LinearConstraint(columns[i] != columns[j], lb=redundancy), LinearConstraint(owner, ub=1)]
    least = milp(np.concatenate(prices), constraints=rules, integrality=1, options={"mip_rel_gap": 0}).fun
    fitted = MinCost(costs=prices, redundancy=redundancy).fit(frame_of(scales), y)
    assert fitted.optimal_ and fitted.ttc_ == pytest.approx(least)


@pytest.mark.parametrize("key", ["msds", "msds_inconsistent"])
def test_matches_the_worked_answers(key):
    case = reference("papers")[key]
    table = pd.read_csv(REFERENCE / case["table"])
    fitted = MinCost(costs=case["finest_scale_costs"], lambda_=case["lambda"])
    fitted.fit(table.iloc[:, :-1], table["class"])
    assert (fitted.ttc_, fitted.coverage_, fitted.optimal_) == (case["minimum_ttc"], 1, True)


@pytest.mark.parametrize(
    "case",
    [case for case in reference("peers")["all_reducts"] if "min_cost" in case],
    ids=lambda case: case["dataset"],
)
def test_matches_the_cheapest_reduct_of_the_peers(case):
    rows = np.array(case.get("rows", ()))
    X, y = (pd.DataFrame(rows[:, :-1]), rows[:, -1]) if len(rows) else public_set(case["dataset"])
    categories = X.astype(object).fillna("?")
    fitted = MinCost(costs=case["min_cost"]["costs"], nominal=range(X.shape[1])).fit(categories, y)
    assert fitted.ttc_ == case["min_cost"]["cost"]
    assert fitted.selected_.tolist() in case["min_cost"]["reducts"]


def test_a_limit_gives_an_honest_gap_and_never_loses_to_msds(noise):
    costs = np.random.default_rng(1).integers(50, 201, 24)
    optimum = MinCost(costs=costs, lambda_=1.5).fit(*noise)
    greedy = min(
        MSDS(costs=costs, lambda_=1.5, delta=delta).fit(*noise).ttc_ for delta in np.linspace(-4, 0, 9)
    )
    assert optimum.optimal_ and optimum.ttc_ < greedy
    limited = [
        MinCost(costs=costs, lambda_=1.5, work_limit=limit).fit(*noise) for limit in (0, 5e6, 1e7, 1.5e7)
    ]
    for fitted in limited:
        assert not fitted.optimal_ and "work_limit" in fitted.reduct_.stop
        assert fitted.lower_bound_ <= optimum.ttc_ <= fitted.ttc_ <= greedy
        assert fitted.gap_ == pytest.approx(1 - fitted.lower_bound_ / fitted.ttc_) and fitted.coverage_ == 1
    assert limited[-1].lower_bound_ > limited[0].lower_bound_


def test_finds_the_same_optimum_when_memory_forces_it_depth_first(noise, monkeypatch):
    optimum = MinCost(lambda_=1.5).fit(*noise)
    monkeypatch.setattr("rsbench.reducers.exact.set_cover._HEAP_BYTES", 10_000)
    cramped, limited = (MinCost(lambda_=1.5, work_limit=n).fit(*noise) for n in (1e10, 2e7))
    assert cramped.optimal_ and limited.lower_bound_ <= cramped.ttc_ == optimum.ttc_


@pytest.mark.parametrize("name", savings.BINS)
def test_proves_the_optimum_on_the_sets_of_the_paper(name):
    if availability(name) in ("download", "missing"):
        pytest.skip(f"needs a local copy of {name}")
    result = savings.trial(load_as_published(name), seed=0)
    assert result["proven"] and result["saving"] >= 0


@pytest.mark.parametrize(
    "parameters", [{}, {"lambda_": 1.5}, {"work_limit": 1e7}, {"redundancy": 2, "exclude": [3]}]
)
def test_the_order_of_the_rows_does_not_matter(parameters):
    rng = np.random.default_rng(2)
    X, y = rng.random((80, 14)), random_classes(rng, 80, 3)
    orders = [rng.permutation(80) for _ in range(4)]
    first, *others = (MinCost(**parameters).fit(X[order], y[order]).reduct_ for order in orders)
    assert others == [first] * 3


def test_takes_the_first_of_identical_columns(noise):
    X, y = noise[0][:40, :8], noise[1][:40]
    single, doubled = MinCost().fit(X, y), MinCost().fit(np.hstack([X, X]), y)
    assert doubled.ttc_ == single.ttc_ and doubled.selected_.max() < 8
    assert MinCost(redundancy=2).fit(np.tile([[0], [1]], 4), [0, 1]).selected_.tolist() == [0, 1]


def test_a_huge_price_that_must_be_paid_does_not_hide_the_small_ones(noise):
    costs = np.random.default_rng(3).integers(1, 201, 24).tolist()
    free, dear = (MinCost(costs=[[price] * 3, *costs[1:]], include=[0]).fit(*noise) for price in (0, 1e15))
    assert dear.optimal_ and dear.ttc_ == 1e15 + free.ttc_


@pytest.mark.parametrize("costs", [None, [0, 1, 1, 1], [0, 0, 0, 0]])
def test_drops_the_useless_bit_of_a_parity(costs):
    X = np.arange(16)[:, None] >> np.arange(4) & 1
    fitted = MinCost(costs=costs).fit(X, X[:, 1:].sum(axis=1) % 2)
    assert fitted.selected_.tolist() == [1, 2, 3] and fitted.optimal_ and fitted.gap_ == 0


def test_says_when_nothing_separates_the_classes():
    X, y = [[1, 0], [1, 1], [1, 0], [1, 1]], list("abab")
    assert "nothing separates" in MinCost().fit([[1]] * 4, y).reduct_.stop
    fitted = MinCost(exclude=[1]).fit(X, y)
    assert "without the excluded" in fitted.reduct_.stop
    assert (fitted.selected_.tolist(), fitted.coverage_) == ([0], 0)


def test_constraints_go_by_name_and_gaps_are_filled():
    X = pd.DataFrame({"empty": np.nan, "dose": [0, np.nan, 9, 10], "ward": list("nnss"), "age": [1, 2, 8, 9]})
    fitted = MinCost(include=["empty"], exclude=["age", "dose"]).fit(X, list("aabb"))
    assert fitted.get_feature_names_out().tolist() == ["empty", "ward"]
    assert [step.note for step in fitted.reduct_.steps] == ["included", ""]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"include": ["agee"]}, "include: there is no attribute 'agee'; did you mean 'age'"),
        ({"exclude": [2]}, "exclude: attribute index 2"),
        ({"include": ["age"], "exclude": [0]}, "both name 'age'"),
        ({"exclude": [0, 1]}, "every attribute"),
        ({"redundancy": 0}, "redundancy cannot be 0"),
    ],
)
def test_refuses_impossible_constraints(parameters, message):
    with pytest.raises(InputError, match=message):
        MinCost(**parameters).fit(pd.DataFrame({"age": [1, 2], "dose": [3, 4]}), [0, 1])
