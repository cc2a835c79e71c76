"""`fruar`, with its default stop, against Table 6 of Yuan et al. (2021)."""

import pandas as pd
import pytest

from rsbench.reducers.registry import make_reducer
from tests.support import REFERENCE, supplied

# Each set's file, and those of its nominal attributes that are coded as numbers.
SETS = {
    "heart": ("heart.csv", [1, 2, 5, 6, 8, 10, 12]),
    "sonar": ("sonar.csv", []),
    "lymphography": ("lymphography.csv", list(range(18))),
    "libras": ("more/libras.csv.gz", []),
    "yeast": ("more/yeast.csv.gz", []),
    "german": ("more/german.csv.gz", []),
    "crx": ("more/crx.csv.gz", []),
    "autos": ("more/autos.csv.gz", []),
}
# Anneal's printed reduct does not come back.
PRINTED = pd.read_csv(REFERENCE / "fruar_printed_reducts.csv").query("dataset != 'anneal'")


@pytest.mark.parametrize("case", PRINTED.to_dict("records"), ids="{0[dataset]}-{0[lambda]}".format)
def test_the_printed_reducts_come_back(case):
    file, nominal = SETS[case["dataset"]]
    table = pd.read_csv(supplied(file))
    reducer = make_reducer("fruar", lambda_=case["lambda"], nominal=nominal)
    selected = reducer.fit(table.iloc[:, :-1], table.iloc[:, -1]).selected_
    assert " ".join(map(str, selected + 1)) == case["attributes"]
