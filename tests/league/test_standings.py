import pandas as pd
import pytest
from scipy.stats import wilcoxon

from rsbench.league.standings import Standings


def standings(accuracies, kept):
    """Two classifiers lie either side of each accuracy."""
    rows = [
        (f"set{position}", label, classifier, accuracy + offset, kept[label], 1, 1)
        for label, values in accuracies.items()
        for position, accuracy in enumerate(values)
        for classifier, offset in (("knn", 0.01), ("cart", -0.01))
    ]
    columns = [
        "dataset",
        "algorithm",
        "classifier",
        "accuracy",
        "reduction_ratio",
        "n_attributes",
        "nogueira",
    ]
    return Standings(pd.DataFrame(rows, columns=columns))


def test_places_duels_and_the_best_at_each_size():
    best = [0.9 - 0.01 * position for position in range(8)]
    found = standings(
        {"poor": [0.5] * 8, "good": best, "twin": best}, kept={"poor": 0.1, "good": 0.5, "twin": 0.6}
    )
    assert found.means.place.to_dict() == {"good": 1, "twin": 1, "poor": 3}
    assert found.means["rank"].tolist() == [1.5, 1.5, 3]
    assert found.means.accuracy["good"] == pytest.approx(86.5)
    duels = found.duels("good")
    assert duels["poor"][:3] == (8, 0, 0) and duels["poor"].is_won and duels["poor"].reversed().is_lost
    assert duels["poor"].p == pytest.approx(2 * wilcoxon(best, [0.5] * 8).pvalue)
    assert duels["twin"][:3] == (0, 8, 0) and not (duels["twin"].is_won or duels["twin"].is_lost)
    assert found.unbeaten() == ["poor", "good"]
    assert found.sets_needed == 7
