"""Brings a folder of an older format up to date as it is read. Its files are never changed."""

from math import nan

import pandas as pd

from rsbench.results.manifest import Json


def migrated_manifest(manifest: Json) -> Json:
    """`format_version` stays that of the files."""
    return _manifest_from_version_1(manifest) if manifest["format_version"] == 1 else manifest


def migrated_table(name: str, frame: pd.DataFrame, version: int) -> pd.DataFrame:
    if version == 1 and name == "folds":
        return frame.assign(prediction=nan, pooled=False)
    if version == 1 and name == "summary":
        return frame.assign(optimistic=frame.protocol == "whole_table")
    return frame


def _manifest_from_version_1(old: Json) -> Json:
    """Version 1 had three metrics, no predictions, and a λ for every price that was given for one scale."""
    titles = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy", "macro_f1": "Macro F1"}
    judge = {"kind": "classifier", "source": "scikit-learn", "departure": "", "fingerprint": ""}
    return old | {
        "datasets": [_dataset_from_version_1(facts) for facts in old["datasets"]],
        "algorithms": [_algorithm_from_version_1(facts) for facts in old["algorithms"]],
        "classifiers": [judge | facts for facts in old["classifiers"]],
        "metrics": [{"name": name, "title": title, "percent": True} for name, title in titles.items()],
        "metric": "accuracy",
        "inner_folds": 5,
        "timed_subsets": 3,
    }


def _dataset_from_version_1(facts: Json) -> Json:
    if facts["status"] != "ok":
        return facts
    prices = facts["prices"]
    discounted = prices is None or not all(isinstance(price, list) for price in prices.values())
    discount = facts["lambda"] if discounted else None
    return facts | {"splitting": "folds", "doubts": [], "class_names": [], "discount": discount}


def _algorithm_from_version_1(facts: Json) -> Json:
    return facts | {
        "departure": "",
        "is_plugin": bool(facts["fingerprint"]) and facts["name"] != "imported",
        "prefilter": None,
        "ranking": facts["name"] in ("mrmr", "relieff", "random_subset"),
        "supervised": facts["name"] not in ("fruar", "random_subset", "all_attributes"),
    }
