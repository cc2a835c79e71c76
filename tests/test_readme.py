"""Holds the figures of both READMEs to the stored results. A failure gives the words to write."""

import re
from pathlib import Path

import pandas as pd
import pytest
import yaml

import rsbench
from rsbench.data.catalogue.collections import COLLECTIONS
from rsbench.league.page import Page
from rsbench.league.standings import ALL_ATTRIBUTES, RANDOM_SUBSET
from rsbench.league.stored import League
from rsbench.reducers import BUILT_IN, controls

ROOT = Path(__file__).parents[1]
PUBLISHED = ROOT / "results" / "published"


def words_of(name):
    return " ".join((ROOT / name).read_text(encoding="utf-8").split())


def assert_said(*phrases):
    """Each phrase is a pair: in English, and in Chinese."""
    missing = [
        f"{name} should say: {phrase}"
        for pair in phrases
        for name, phrase in zip(("README.md", "README.zh.md"), pair, strict=True)
        if not re.search(rf"(?<!\d){re.escape(phrase)}(?!\d)", words_of(name))
    ]
    if missing:
        pytest.fail("\n".join(missing), pytrace=False)


def published(name, paper):
    table = pd.read_csv(PUBLISHED / f"{name}.csv", encoding="utf-8-sig", dtype={"table": str})
    return table[table.paper == paper]


def tally(figures):
    """How many come back, of those that can be checked."""
    matched = figures.judgement.isin(["equal", "within spread"]).sum()
    return matched, matched + (figures.judgement == "differs").sum()


def test_both_open_with_the_same_session():
    """tests/test_docs.py runs the English one."""

    def session(name):
        text = (ROOT / name).read_text(encoding="utf-8")
        return re.sub(r" *#.*", "", re.search(r"^\$ [^`]*", text, re.MULTILINE)[0])

    assert session("README.zh.md") == session("README.md")


def test_what_comes_with_it():
    reducers, sets = len(BUILT_IN) - len(controls.MEMBERS), len(COLLECTIONS["bundled"])
    assert_said(
        (f"{reducers} reducers and {sets} bundled data sets", f"{reducers} 种约简算法和 {sets} 个数据集")
    )


def test_the_league():
    page = Page(League.read())
    nested = page.nested
    reducers = [name for name in nested.order if name not in (ALL_ATTRIBUTES, RANDOM_SUBSET)]

    def significant(standings, anchor):
        """How many reducers are more accurate than the anchor, and how many less."""
        duels = [duel for name, duel in standings.duels(anchor).items() if name in reducers]
        return sum(duel.is_lost for duel in duels), sum(duel.is_won for duel in duels)

    better, worse = significant(nested, ALL_ATTRIBUTES)
    above_random, _ = significant(nested, RANDOM_SUBSET)
    seem_better, _ = significant(page.whole_table, ALL_ATTRIBUTES)
    assert not better, f"{better} reducers now beat all attributes: rewrite the first finding"
    sets, first = len(nested.accuracy), nested.order[0]
    accuracy, kept = f"{nested.means.accuracy[first]:.1f}%", f"{nested.means.kept[first]:.0f}%"
    of_all = f"{nested.means.accuracy[ALL_ATTRIBUTES]:.1f}%"
    assert_said(
        (f"{len(reducers)} reducers on {sets} data sets", f"{sets} 个数据集上比较 {len(reducers)} 种"),
        (f"and {worse} are significantly less accurate", f"有 {worse} 种显著更低"),
        (f"`{first}` has the best mean rank", f"`{first}` 的平均秩最好"),
        (f"scores {accuracy} with {kept} of the attributes", f"保留 {kept} 的属性，精度为 {accuracy}"),
        (f"all attributes score {of_all}", f"全部属性的精度为 {of_all}"),
        (f"Only {above_random} are significantly more accurate", f"只有 {above_random} 种算法"),
        (f"{seem_better} reducers seem significantly", f"有 {seem_better} 种算法看似"),
    )


def test_the_table_of_fsiar():
    printed, ours = published("comparison", "fsiar"), published("fall", "fsiar")
    printed = printed[printed.table.isin(["5", "6"]) & printed.dataset.isin(ours.dataset)]
    names = {"all_attributes": ("all attributes", "全部属性"), "fsiar": ("`fsiar`", "`fsiar`")}
    rows = []
    for (classifier, algorithm), sets in ours.groupby(["classifier", "algorithm"]):
        cells = printed[(printed.classifier == classifier) & (printed.algorithm == algorithm)]
        means = [cells.printed.astype(float).mean(), *sets[["whole_table", "nested", "leak_free"]].mean()]
        figures = " | ".join(f"{mean:.2f}" for mean in means)
        judge, (english, chinese) = classifier.upper(), names[algorithm]
        rows.append((f"| {judge}, {english} | {figures} |", f"| {judge}，{chinese} | {figures} |"))
    assert len(rows) == 4
    assert_said(*rows)


def test_the_findings_on_fsiar():
    figures, claims = published("comparison", "fsiar"), published("claims", "fsiar")
    matched, checked = tally(figures[figures.quantity == "accuracy"])
    same_size, sizes = tally(figures[figures.quantity == "n_attributes"])
    assert_said(
        (f"{matched} of {checked} printed accuracies come back", f"论文的 {checked} 个精度中有 {matched} 个"),
        (f"give {same_size} of {sizes} printed reduct sizes", f"{sizes} 个约简长度中有 {same_size} 个"),
    )
    gains = claims[claims.claim.str.contains("beats all attributes")]
    assert gains.groupby("protocol").verdict.agg(set).to_dict() == {
        "whole_table": {"holds"},
        "nested": {"does not hold"},
        "leak_free": {"does not hold"},
    }, "rewrite the sentence on its gain over all attributes"


def test_the_findings_on_msds():
    figures, claims = published("comparison", "msds"), published("claims", "msds")
    matched, checked = tally(figures[figures.quantity == "accuracy"])
    accuracy = published("fall", "msds").groupby("algorithm").leak_free.mean()
    own, of_all = f"{accuracy['msds']:.1f}%", f"{accuracy['all_attributes']:.1f}%"
    costs = (PUBLISHED / "tables" / "msds_ttc.md").read_text(encoding="utf-8")
    # The average's cells begin with the TTC of msds, and how far that is above the optimum.
    above = re.search(r"^\| Average *\|[^|]*\| *(\d+) \|", costs, re.MULTILINE)[1]
    assert_said(
        (f"give {matched} of {checked} printed accuracies", f"选择的 {checked} 个精度中有 {matched} 个"),
        (f"costs {above}% more than the exact optimum", f"比精确最优解高 {above}%"),
        (f"scores {own} against {of_all}", f"精度为 {own}，全部属性为 {of_all}"),
    )
    cheapest = claims[claims.claim.str.startswith("The cheapest δ")]
    assert set(cheapest.verdict) == {"holds"}, "rewrite the sentence on the cheapest δ"


def test_the_findings_on_granularity():
    figures, claims = published("comparison", "granularity"), published("claims", "granularity")
    held = (claims.verdict == "holds").sum()
    assert_said((f"{held} of its {len(claims)} claims hold", f"{len(claims)} 项论断中有 {held} 项成立"))
    iris = figures[(figures.dataset == "iris") & ~figures.quantity.str.contains("ndi")]
    assert set(iris.judgement) == {"equal"}, "rewrite the sentence on Iris"
    accuracies = figures[(figures.dataset == "cardiotocography") & (figures.quantity == "accuracy")]
    assert tally(accuracies)[0] == 0, "rewrite the sentence on Cardiotocography"


def test_the_version_is_the_same_everywhere():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    latest = re.search(r"## (\S+) \((\S+)\)", words_of("CHANGELOG.md"))
    assert latest.groups() == (citation["version"], str(citation["date-released"]))
    assert citation["version"] == rsbench.__version__
