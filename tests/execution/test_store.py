"""What a results folder keeps, reuses and leaves alone."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rsbench
from rsbench.errors import InputError
from rsbench.execution import scheduler
from rsbench.plugins import load_plugin
from rsbench.reducers.base import Reducer
from rsbench.reducers.reduct import Reduct
from rsbench.results.folder import from_csv, locked, to_csv
from tests.experiments import (
    Recording,
    assert_same,
    carried_out,
    experiment,
    own_registry,  # noqa: F401
    planned,
    two_classes,
)

MSDS = {"name": "msds", "delta": [-2, 0]}
NAMES = [
    "=1+1",
    "'=1+1",
    "-1",
    "+x",
    "@a",
    "<b>x</b>",
    "50%_a&b",
    "[red]",
    "a|b",
    "$x$",
    "../x",
    "NA",
    "None",
]
NAMES += ["007", "良性", 'a,"b"', "a\nb", "a\rb", " a ", "'", "\tb"]


def computed(folder, algorithms, table=None, **config):
    experiment(
        folder, two_classes() if table is None else table, algorithms, backend := Recording(), **config
    )
    return backend


def test_only_what_is_added_is_computed(tmp_path):
    assert computed(tmp_path, [{"name": "msds", "delta": 0}]).reducts() == {"msds": 4}
    assert computed(tmp_path, [{"name": "msds", "delta": 0}]).jobs == []
    assert computed(tmp_path, [MSDS]).reducts() == {"msds": 4}
    algorithms = ["all_attributes", {"name": "msds", "delta": [-2, -1, 0], "label": "renamed"}]
    assert computed(tmp_path, algorithms[1:]).reducts() == {"msds": 4}
    added = computed(tmp_path, algorithms)
    assert (added.reducts(), added.judged("test rows")) == ({"all_attributes": 4}, 4)
    added = computed(tmp_path, algorithms, classifiers=["knn", "cart"])
    assert {job.task.judge.name for job in added.jobs} == {"cart"}
    config = {"classifiers": ["knn", "cart"], "validation": {"folds": 4, "repeats": 2}}
    assert {job.task.split.repeat for job in computed(tmp_path, algorithms, **config).jobs} == {2}
    pieced, whole = (
        experiment(tmp_path / name, two_classes(), algorithms, **config) for name in (".", "new")
    )
    assert_same(pieced, whole)


def test_editing_a_plugin_computes_only_its_own_results(tmp_path):
    for column, expected in ((0, {"edited": 4, "msds": 8}), (0, {}), (1, {"edited": 4})):
        (tmp_path / "plugin.py").write_text(f"def edited(X, y):\n    return [{column}]\n", encoding="utf-8")
        load_plugin(tmp_path / "plugin.py")
        results = experiment(tmp_path, two_classes(), ["edited", MSDS], backend := Recording())
        assert backend.reducts() == expected
        assert results.reducts.numbers[0] == str(column + 1)


def with_cell(column, value):
    table = two_classes()
    table.loc[5, column] = value
    return table


@pytest.mark.parametrize(
    "change",
    [
        {"table": with_cell("a", -9.0)},
        {"table": with_cell("class", "no")},
        {"table": two_classes().rename(columns={"a": "z"})},
        {"costs": {"prices": [9, 1, 1, 1, 1]}},
        {"costs": {"lambda": 1.1}},
        {"scales": {"bins": 8}},
        {"seed": 1},
        {"validation": {"folds": 5}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_change_is_never_served_from_the_store(tmp_path, change):
    config = {"table": two_classes(), "algorithms": [MSDS]}
    experiment(tmp_path, **config)
    after = experiment(tmp_path, backend=(backend := Recording()), **config | change)
    assert backend.reducts() == {"msds": len(after.reducts)}
    assert_same(after, experiment(tmp_path / "new", **config | change))


def test_other_code_other_classifier_settings_and_fresh_compute_again(tmp_path, monkeypatch):
    plan = planned(tmp_path, two_classes(), ["all_attributes"])
    carried_out(plan, tmp_path / "out")
    carried_out(plan, tmp_path / "out", backend := Recording(), fresh=True)
    assert len(backend.jobs) == 8
    assert len(computed(tmp_path, ["all_attributes"], classifiers=[{"name": "knn", "p": 1}]).jobs) == 4
    monkeypatch.setattr(scheduler, "code_digest", lambda: "another version")
    assert len(computed(tmp_path, ["all_attributes"]).jobs) == 8


def test_only_failures_are_tried_again(tmp_path):
    rsbench.register(lambda X, y, column=0: [column], "column")
    algorithms = [{"name": "column", "column": [0, 99]}]
    computed(tmp_path, algorithms)
    assert [job.items for job in computed(tmp_path, algorithms).jobs] == [[{"column": 99}]] * 4


def test_a_reducer_may_answer_in_numpy_types_and_cannot_overwrite_a_column(tmp_path):
    class Careless(Reducer):
        def reduce(self, problem):
            return Reduct((np.int64(1),), "done", details={"passes": np.int32(3), "status": 7})

    rsbench.register(Careless)
    reducts = experiment(tmp_path, two_classes(), ["Careless"]).reducts
    assert reducts[["numbers", "passes", "status"]].to_numpy().tolist() == [["2", 3, "ok"]] * 4


def test_the_order_of_tasks_and_of_the_config_changes_nothing(tmp_path):
    algorithms = [MSDS, {"name": "fsiar", "k": [0.1, 0.9]}, "random_subset"]
    config = {"classifiers": ["knn", {"name": "random_forest", "n_estimators": 5}], "noise": {"labels": 0.1}}
    forwards = experiment(tmp_path / "a", two_classes(), algorithms, **config)
    assert_same(experiment(tmp_path / "b", two_classes(), algorithms, Recording(True), **config), forwards)
    turned = experiment(tmp_path / "c", two_classes(), algorithms[::-1], **config)
    first, second = (r.summary.set_index(["algorithm", "classifier"]).accuracy for r in (turned, forwards))
    assert first.to_dict() == second.to_dict()


@pytest.mark.parametrize("name", ["summary.csv", "manifest.json", "report.html", "store.sqlite"])
def test_a_users_file_is_refused_before_any_work(tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_bytes(b"mine")
    plan = planned(tmp_path, two_classes(), ["msds"])
    with pytest.raises(InputError, match=f"{name} was not written by rsbench"):
        carried_out(plan, tmp_path / "out", backend := Recording(), fresh=True)
    assert (tmp_path / "out" / name).read_bytes() == b"mine"
    assert backend.jobs == []


def test_stale_files_go_and_a_users_stay(tmp_path):
    out = experiment(tmp_path, two_classes(), ["msds"], noise={"labels": 0.1}).path
    mine = [out / name for name in ("notes.txt", "noise.csv.bak", "store.sqlite.old")]
    for path in mine:
        path.write_bytes(b"mine")
    assert (out / "noise.csv").exists()
    carried_out(planned(tmp_path, two_classes(), ["msds"]), out, fresh=True)
    assert not (out / "noise.csv").exists()
    assert [path.read_bytes() for path in mine] == [b"mine"] * 3


def test_a_deleted_table_comes_back_from_the_store(tmp_path):
    path = experiment(tmp_path, two_classes(), ["msds"]).path / "folds.csv"
    content = path.read_bytes()
    path.unlink()
    assert computed(tmp_path, ["msds"]).jobs == []
    assert path.read_bytes() == content


def test_a_damaged_store_names_the_way_out(tmp_path):
    (experiment(tmp_path, two_classes(), ["msds"]).path / "store.sqlite").write_bytes(b"rubbish" * 999)
    plan = planned(tmp_path, two_classes(), [MSDS])
    with pytest.raises(InputError, match=r"damaged.*--fresh"):
        carried_out(plan, tmp_path / "out")
    assert carried_out(plan, tmp_path / "out", fresh=True).summary.status[0] == "ok"


def test_a_folder_takes_one_run_at_a_time(tmp_path):
    with locked(tmp_path), pytest.raises(InputError, match="another run is writing"), locked(tmp_path):
        pass


def test_awkward_text_survives_a_csv_and_is_no_formula(tmp_path):
    frame = pd.DataFrame({"name": NAMES, "value": -0.1})
    (tmp_path / "table.csv").write_bytes(content := to_csv(frame))
    assert from_csv(tmp_path / "table.csv", ["name"]).to_numpy().tolist() == frame.to_numpy().tolist()
    assert content.splitlines()[:2] == [b"\xef\xbb\xbfname,value", b"'=1+1,-0.1"]


def test_awkward_names_survive_a_run(tmp_path):
    columns = ["=1+1", "良性", 'a,"b"', "../x", "NA"]
    table = two_classes().set_axis([*columns, "class"], axis=1)
    algorithms = [{"name": "all_attributes", "label": name} for name in NAMES]
    results = experiment(
        tmp_path, table, algorithms, entry={"name": "007"}, classifiers=[{"name": "knn", "label": "NA"}]
    )
    assert results.summary[["dataset", "algorithm", "classifier"]].values.tolist() == [
        ["007", n, "NA"] for n in NAMES
    ]
    assert json.loads(results.reducts.attributes[0]) == columns


def test_a_file_that_is_open_in_excel_costs_only_that_file(tmp_path, monkeypatch, caplog):
    out = experiment(tmp_path, two_classes(), ["msds"]).path
    old = (out / "summary.csv").read_bytes()

    def refusing(method):
        def refuse(path, *others, **options):
            if out / "summary.csv" in (path, *others):
                raise PermissionError(13, "The file is being used by another process")
            return method(path, *others, **options)

        return refuse

    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", refusing(Path.replace))
        windows.setattr(Path, "unlink", refusing(Path.unlink))
        results = experiment(tmp_path, two_classes(), ["msds", "all_attributes"])
        assert results.summary.algorithm.tolist() == ["msds", "all_attributes"]
    assert (
        out / "summary.csv"
    ).read_bytes() == old and "summary.csv is open in another program" in caplog.text
    assert computed(tmp_path, ["msds", "all_attributes"]).jobs == []
    assert b"all_attributes" in (out / "summary.csv").read_bytes() and not list(out.glob("*rsbench-new*"))
