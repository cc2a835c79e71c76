"""Draws the tutorial's pictures from the files that it gives. The picture of the report needs Chromium."""

import re
import shutil
from itertools import pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from PIL import Image
from playwright.sync_api import sync_playwright

import rsbench

HERE = Path(__file__).parent
AGES, GLUCOSE = (20, 80), (4.3, 9.3)
PURE, MIXED = "#d5e8d4", "#fbd9b5"
MARKERS = {"well": {"facecolor": "white", "marker": "o"}, "ill": {"facecolor": "black", "marker": "^"}}


def save_files_of_tutorial(folder: Path) -> None:
    page = (HERE.parent / "tutorial.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"<!-- file: (\S+) -->\n```\w+\n(.*?)```", page, re.DOTALL):
        (folder / name).write_text(text, encoding="utf-8")


def draw_blocks(folder: Path, target: Path) -> None:
    table = pd.read_csv(folder / "patients.csv")
    cuts = yaml.safe_load((folder / "patients.yaml").read_text(encoding="utf-8"))["scales"]["cuts"]
    fine, coarse = cuts["glucose"]
    panels = {"Age alone": [], "Age and glucose": fine, "Age, and glucose at scale 2": coarse}
    figure = Figure(figsize=(9, 3.5), layout="constrained")
    for axes, (title, glucose_cuts) in zip(figure.subplots(1, 3, sharey=True), panels.items(), strict=True):
        decided = 0
        for (left, right), (low, high) in product(_bins(AGES, cuts["age"]), _bins(GLUCOSE, glucose_cuts)):
            block = table[table.age.between(left, right) & table.glucose.between(low, high)]
            is_pure = block["class"].nunique() <= 1
            if is_pure:
                decided += len(block)
            colour = PURE if is_pure else MIXED
            axes.add_patch(Rectangle((left, low), right - left, high - low, fc=colour, ec="dimgrey"))
        points = [
            axes.scatter(rows.age, rows.glucose, edgecolor="black", label=name, **MARKERS[name])
            for name, rows in table.groupby("class")
        ]
        axes.set(xlim=AGES, ylim=GLUCOSE, xticks=cuts["age"], yticks=fine, xlabel="Age", ylabel="Glucose")
        axes.set_title(f"{title}\n{decided} of {len(table)} in the positive region", fontsize=11)
        axes.label_outer()
    fills = [Patch(color=PURE, label="block of one class"), Patch(color=MIXED, label="mixed block")]
    figure.legend(handles=[*points, *fills], loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(target, dpi=110)


def photograph(page: Path, target: Path) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 900, "height": 520}, offline=True)
        tab.goto(page.as_uri())
        tab.screenshot(path=target)


def _bins(span: tuple[float, float], cuts: list[float]) -> list[tuple[float, float]]:
    return list(pairwise([span[0], *cuts, span[1]]))


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        folder = Path(name)
        save_files_of_tutorial(folder)
        draw_blocks(folder, HERE / "blocks.png")
        report = rsbench.run(folder / "study.yaml", out=folder / "study").path
        shutil.copyfile(report / "figures" / "critical_difference_knn.png", HERE / "critical_difference.png")
        photograph(report / "report.html", HERE / "report.png")
    # A palette makes the files several times smaller.
    for picture in HERE.glob("*.png"):
        Image.open(picture).convert("RGB").quantize(128).save(picture, optimize=True)
