"""The brute-force search of the tests, in the form of the other rivals."""

from tests.literal.exact import least_cost
from tests.literal.partitions import multi_scale, price_list


def min_cost(X, y, costs, lambda_=None):
    table = multi_scale(X)
    return least_cost(table, y, price_list(table, costs, lambda_))
