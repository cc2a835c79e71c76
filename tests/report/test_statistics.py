import numpy as np
import pytest
import scikit_posthocs
from scipy import stats

from rsbench.report import statistics


def scores_with_ties(seed, sets=9, algorithms=5):
    return np.random.default_rng(seed).integers(0, 8, (sets, algorithms)) + np.arange(algorithms) * 1.0


@pytest.mark.parametrize("seed", range(5))
def test_ranks_friedman_and_nemenyi_match_the_libraries(seed):
    scores = scores_with_ties(seed, 5 + seed, 3 + seed)
    assert np.array_equal(statistics.ranks(scores), stats.rankdata(-scores, axis=1))
    ours, theirs = statistics.friedman(scores), stats.friedmanchisquare(*scores.T)
    assert (ours.chi_square, ours.chi_square_p) == pytest.approx((theirs.statistic, theirs.pvalue))
    assert np.allclose(statistics.nemenyi(scores), scikit_posthocs.posthoc_nemenyi_friedman(scores))


@pytest.mark.parametrize("seed", range(5))
def test_iman_davenport_is_the_analysis_of_variance_of_the_ranks(seed):
    scores = scores_with_ties(seed)
    centred = stats.rankdata(scores, axis=1) - 3
    between = 9 * (centred.mean(axis=0) ** 2).sum()
    f = (between / 4) / (((centred**2).sum() - between) / 32)
    ours = statistics.friedman(scores)
    assert (ours.f, ours.f_p) == pytest.approx((f, stats.f.sf(f, 4, 32)))


def test_the_critical_difference_is_where_nemenyis_p_is_alpha():
    # The tabulated q of four and of ten groups, at 0.05.
    assert statistics.critical_difference(4, 14) == pytest.approx(2.569 * (20 / 84) ** 0.5, abs=1e-3)
    assert statistics.critical_difference(10, 30) == pytest.approx(3.164 * (110 / 180) ** 0.5, abs=1e-3)


def test_one_ranking_everywhere_has_its_exact_chance_and_all_ties_have_p_one():
    assert statistics.friedman(np.tile([3.0, 2, 1], (3, 1))).f_p == pytest.approx(1 / 36)
    assert statistics.friedman(np.tile([3.0, 1, 1], (3, 1))).f_p == pytest.approx(1 / 9)
    assert statistics.friedman(np.ones((4, 3))) == statistics.Friedman(0, 1, 0, 1)
    assert statistics.wilcoxon(np.ones(4), np.ones(4)) == 1


@pytest.mark.parametrize("seed", range(4))
def test_wilcoxon_is_exact_with_and_without_ties(seed):
    tied = scores_with_ties(seed, 7).T
    assert statistics.wilcoxon(tied[0], tied[2]) == pytest.approx(stats.wilcoxon(tied[0], tied[2]).pvalue)
    a, b = np.random.default_rng(seed).normal([[0], [0.5]], size=(2, 30))
    assert statistics.wilcoxon(a, b) == pytest.approx(stats.wilcoxon(a, b, method="exact").pvalue)


def test_holm_matches_scikit_posthocs():
    columns = np.random.default_rng(1).normal(np.arange(4)[:, None] / 2, size=(4, 12))
    pairs = list(zip(*np.triu_indices(4, 1), strict=True))
    theirs = scikit_posthocs.posthoc_wilcoxon(columns, p_adjust="holm").to_numpy()
    ours = statistics.holm([statistics.wilcoxon(columns[i], columns[j]) for i, j in pairs])
    assert ours == pytest.approx([theirs[pair] for pair in pairs])


def test_rounding_noise_is_a_tie():
    control, rival = np.array([0.1 + 0.2, 0.9, 0.2, 0.8]), np.array([0.3, 0.5, 0.4, 0.1])
    assert statistics.win_tie_loss(control, rival) == (2, 1, 1)
    assert statistics.ranks(np.array([0.1 + 0.2, 0.3, 1])).tolist() == [2.5, 2.5, 1]


def test_cliques_are_the_largest_groups_within_the_difference():
    assert statistics.cliques([1, 1.5, 2.2, 2.4, 5], 1.0) == [(0, 1), (1, 3)]
    assert statistics.cliques([1, 2, 3], 0.5) == []


@pytest.mark.parametrize("count", [2, 8, 60])
def test_the_range_of_normal_values_is_scipys(count):
    q = np.array([0.01, 1, 3, 5, 8])
    assert statistics._range_tail(q, count) == pytest.approx(
        stats.studentized_range.sf(q, count, np.inf), abs=1e-9
    )


def test_bonferroni_dunn_has_its_tabulated_q_and_its_p_agrees():
    # Demšar (2006), Table 5b: four algorithms at 0.05 and at 0.10.
    for alpha, q in {0.05: 2.394, 0.1: 2.128}.items():
        assert statistics.dunn_difference(4, 14, alpha) == pytest.approx(q * (20 / 84) ** 0.5, abs=1e-3)
    scores = scores_with_ties(0)
    means = statistics.ranks(scores).mean(axis=0)
    p = statistics.bonferroni_dunn(scores, 0)[4]
    assert statistics.dunn_difference(5, 9, p) == pytest.approx(abs(means[4] - means[0]))


def test_the_corrected_t_test_widens_the_plain_one():
    leads = np.random.default_rng(0).normal(0.02, 0.03, 20)
    plain = stats.ttest_1samp(leads, 0)
    assert statistics.corrected_t_test(leads, 0) == pytest.approx(plain.pvalue)
    t = plain.statistic / (1 + 20 / 9) ** 0.5
    assert statistics.corrected_t_test(leads, 0.1) == pytest.approx(2 * stats.t.sf(abs(t), 19))
    assert [statistics.corrected_t_test(np.full(3, lead), 0.5) for lead in (0.0, 0.1)] == [1, 0.25]
