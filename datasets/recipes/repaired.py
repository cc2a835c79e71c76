"""The sets whose copy in a package has a fault that can be undone."""

from pathlib import Path

import pandas as pd

from recipes.carriers import (
    CLASSIFICATION,
    KEEL,
    OLD_ORANGE,
    ORANGE,
    PY_FS,
    class_last,
    named,
    numbered,
    read_keel,
    read_orange,
    read_text,
)
from recipes.whole import crx


def arrhythmia(packages: Path) -> pd.DataFrame:
    """Py_FS filled the gaps with means. They lie in attributes 11 to 15, whose true values are whole."""
    frame = named(read_text(packages / PY_FS / "Arrhythmia.csv"), numbered("a", 279))
    filled = numbered("a", 15)[10:]
    frame[filled] = frame[filled].where(frame[filled].astype(float) % 1 == 0)
    return frame


def audiology(packages: Path) -> pd.DataFrame:
    """Orange's copy lost the first cell of rows 2 and 202."""
    frame = read_orange(packages / OLD_ORANGE / "audiology.tab")
    frame.loc[[1, 201], "age_gt_60"] = ["f", "t"]
    return class_last(frame, "y")


def australian(packages: Path) -> pd.DataFrame:
    """KEEL's copy lost the decimal points of A2, A3 and A7. Crx has the same applicants, in another order."""
    frame, _ = read_keel(packages / CLASSIFICATION / "australian/australian.dat")
    # StatLog filled Crx's gaps with means, left out its A4, and added 1 to the last attribute.
    credit = crx(packages).fillna({"A2": "31.57", "A14": "184"})
    decimals = credit[["A2", "A3", "A8"]].set_axis(["A2", "A3", "A7"], axis="columns")
    keys = decimals.map(lambda number: int(f"{float(number):g}".replace(".", ""))).assign(
        A10=credit["A11"].astype(int), A13=credit["A14"].astype(int), A14=credit["A15"].astype(int) + 1
    )
    lookup = keys.join(decimals.add_prefix("true_")).drop_duplicates()
    matched = frame[list(keys)].astype(float).astype(int).merge(lookup, on=list(keys), validate="many_to_one")
    if len(matched) != len(frame):
        raise ValueError("some rows of Australian are not in Crx")
    return class_last(frame.assign(**{name: matched[f"true_{name}"] for name in decimals}), "Class")


def heart(packages: Path) -> pd.DataFrame:
    """KEEL's copy lost the decimal point of oldpeak. Orange has the same patients, among others."""
    frame = named(
        pd.read_csv(packages / KEEL / "heart.dat", header=None),
        "age sex chest_pain rest_bp serum_chol fasting_blood_sugar electrocardiographic max_heart_rate "
        "angina oldpeak slope major_vessels thal",
    )
    cleveland = pd.read_csv(packages / ORANGE / "heart_disease.tab", sep="\t", skiprows=[1, 2])
    frame["oldpeak"] = frame.merge(
        cleveland,
        how="left",
        left_on=["age", "rest_bp", "serum_chol", "max_heart_rate"],
        right_on=["age", "rest SBP", "cholesterol", "max HR"],
        validate="one_to_one",
    )["ST by exercise"]
    return frame


def horse_colic(packages: Path) -> pd.DataFrame:
    """Orange's copy lost the age of the young horses."""
    frame = read_orange(packages / OLD_ORANGE / "horse-colic.tab").fillna({"Age": "young"})
    unused = ["Hospital", "LesTypeSite1", "LesTypeSite2", "LesTypeSite3", "cp_data"]
    return class_last(frame.drop(columns=unused), "SurgLes")


BUILDERS = (
    arrhythmia, audiology, australian, heart, horse_colic,
)  # fmt: skip
