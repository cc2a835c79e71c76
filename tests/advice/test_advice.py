"""The default advice of `rsbench reduce`, as typed."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.advice.clinic import PRICED, clinic
from tests.cli.typed import write


@pytest.fixture(autouse=True)
def table(cli):
    return clinic()


def test_the_answer_leads_and_the_page_has_its_chart(cli):
    outcome = cli(f"{PRICED} --report page.html")
    first, second, third = outcome.stdout.splitlines()[:3]
    assert first.startswith("Order ") and first.endswith("3 of 5 tests, for 27 of 327.1 (8%).")
    assert second.startswith("Balanced accuracy on new cases") and second.endswith("A guess gets 33.3%.")
    assert "class" in third
    for expected in (
        "none (a guess) 0 33.3%",
        "Advice: assay, age, ward 27",
        "Recall of each class",
        "True class",
    ):
        assert expected in outcome.words
    page = Path("page.html").read_text(encoding="utf-8")
    assert first in page and "data:image/png" in page and "Step" in page and "Step" not in outcome.words


def test_the_page_names_every_test_of_a_row_that_the_terminal_cuts_short(cli, monkeypatch):
    monkeypatch.setattr("rsbench.advice.tables.MOST_NAMES_SHOWN", 2)
    words = cli(f"{PRICED} --no-accuracy --report page.html").words
    assert "Advice: assay, age and 1 more" in words and "--report name every test" in words
    assert "Advice: assay, age, ward" in Path("page.html").read_text(encoding="utf-8")


def test_json_holds_the_menu_and_the_classes(cli, table):
    facts = json.loads(cli(f"{PRICED} --json").stdout)
    menu, own = facts["menu"], facts["expected"]["answer"]
    bills = [row["ttc"] for row in menu]
    assert bills == sorted(bills) and facts["predicts"] and facts["metric"] == "balanced_accuracy"
    [advised] = (row for row in menu if row["advised"])
    assert set(advised["attributes"]) == set(facts["attributes"]) == {"assay", "age", "ward"}
    assert advised["score"] == own["score"] == pytest.approx(np.mean(own["recall"]))
    assert (
        np.sum(own["confusion"], axis=1).tolist() == table["class"].value_counts()[facts["classes"]].tolist()
    )
    assert {row["classifier"] for row in facts["held_out"]} == {"fast_forest", "knn", "cart"}


def test_nothing_predicts_shuffled_classes(cli, table):
    table["class"] = np.random.default_rng(1).permutation(table["class"])
    write("clinic.csv", table.to_csv(index=False))
    outcome = cli(f"{PRICED} --json --save model.json", code=1)
    facts = json.loads(outcome.stdout)
    assert facts["answer"][0].startswith("Nothing predicts the class") and not facts["predicts"]
    assert [(row["attributes"], row["score"]) for row in facts["menu"]] == [([], pytest.approx(1 / 3))]
    assert facts["expected"]["all_attributes"]["score"] < 0.45
    assert "model.json is not written" in outcome.stderr and not Path("model.json").exists()


def test_a_column_that_fits_shuffled_classes_by_chance_is_withdrawn(cli, table):
    # About one shuffle in 20 passes the search's own tests, as this one does.
    table["class"] = np.random.default_rng(33).permutation(table["class"])
    write("clinic.csv", table.to_csv(index=False))
    outcome = cli(f"{PRICED} --save model.json", code=1)
    assert "better than a guess, so do not rely on" in outcome.words
    assert "model.json is not written" in outcome.stderr and not Path("model.json").exists()


def test_advice_that_fails_on_the_test_file_is_withdrawn(cli):
    other = clinic("other.csv", seed=1)
    write("other.csv", other.assign(**{"class": np.roll(other["class"], 1)}).to_csv(index=False))
    assert "better than a guess, so do not rely on" in cli(f"{PRICED} --test other.csv").words


def test_the_test_file_has_no_part_in_the_search(cli):
    answers = []
    for seed in (1, 2):
        clinic("other.csv", rows=60, seed=seed)
        facts = json.loads(cli(f"{PRICED} --test other.csv --json").stdout)
        assert (facts["rows"], facts["held_out_rows"]) == (150, 60)
        answers.append([row["attributes"] for row in facts["menu"]])
    assert answers[0] == answers[1]


def test_costs_of_errors_give_the_least_total(cli):
    write("errors.csv", "class,cost\nill,10\nwell,10\n感染,500\n")
    words = cli(f"{PRICED} --error-costs errors.csv").words
    assert words.startswith("Order ward: 1 of 5 tests") and "Bill Cost of errors Total" in words
    write("errors.csv", "class,cost\nill,1\nwell,1\n感染,1\n")
    assert cli(f"{PRICED} --error-costs errors.csv").words.startswith("Order no test")
    write("errors.csv", "class,cost\nill,3\n")
    assert "no cost for missing the class" in cli.refusal(f"{PRICED} --error-costs errors.csv")


def test_the_metric_and_the_budget_reach_the_search(cli):
    facts = json.loads(cli(f"{PRICED} --set metric=accuracy --budget 10 --json").stdout)
    assert (facts["metric"], facts["ttc"]) == ("accuracy", 7) and "budget" in facts["stop"]
    assert "That loss is above the tolerance" in cli(f"{PRICED} --budget 10").words


def test_a_loss_to_noise_is_put_down_to_the_forest(cli):
    X, y = np.random.default_rng(0).normal(size=(1000, 3)).round(3), np.arange(1000) % 2
    table = pd.DataFrame(X + np.outer(y, [1.5, 0, 0]), columns=["crp", "a", "b"])
    table.assign(**{"class": y}).to_csv("marker.csv", index=False)
    words = cli("reduce marker.csv --set folds=2").words
    assert words.startswith("Keep crp: 1 of 3") and "a forest overfits one or two tests" in words


def test_the_menu_marks_prices_that_lambda_makes(cli):
    outcome = cli(f"{PRICED} --set lambda=1.5 --no-accuracy")
    assert "Partly assumed. With λ = 1.5" in outcome.words and "@3" in outcome.words


def test_a_doubt_about_the_class_stands_beside_the_result(cli):
    rows = (f"{'ab'[i % 2]},{i * 1.5},{i % 7 / 3:.2f},{'xy'[i // 2 % 2]}\n" for i in range(30))
    write("t.data", "".join(rows))
    [doubt] = json.loads(cli("reduce t.data --no-accuracy --json").stdout)["doubts"]
    assert doubt in cli("reduce t.data --no-accuracy").stdout
    assert doubt in cli("rules t.data --no-accuracy").stdout


def test_lists_of_columns_add_up_and_a_dropped_one_may_keep_its_price(cli):
    options = "--drop assay --set 'drop=[ward]' --set include=noise --set include=age --no-accuracy --json"
    facts = json.loads(cli(f"{PRICED} {options}").stdout)
    assert facts["all_attributes"] == 3 and {"noise", "age"} <= set(facts["attributes"])
    assert facts["ttc_of_all"] == 305.1


def test_an_option_that_the_algorithm_lacks_is_named(cli):
    assert "min_cost takes no --budget" in cli.refusal(f"{PRICED} --algorithm min_cost --budget 5")


def test_what_a_test_file_lacks_or_adds_is_said(cli):
    other = clinic("other.csv", seed=1).query("ward != 'fever'").replace({"north": "nord"})
    write("other.csv", other.assign(age=other.age * 12).to_csv(index=False))
    outcome = cli(f"{PRICED} --test other.csv")
    assert "That score leaves out 感染" in outcome.words
    assert "ward has nord in" in outcome.stderr and "outside the range of training in age" in outcome.stderr


def test_it_says_when_the_folds_behind_the_score_spent_more(cli, monkeypatch):
    assert "may score lower" not in cli(PRICED).words
    monkeypatch.setattr("rsbench.advice.wording._DEARER", 0.5)
    assert "These cost 27, and may score lower" in cli(PRICED).words
