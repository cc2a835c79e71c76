"""The brute-force search of the tests, in the form of the other rivals."""

from tests.literal.exact import least_cost
from tests.literal.partitions import multi_scale, price_list


def min_cost(X, y, costs):
    table = multi_scale(X)
    prices = price_list(table, costs, lambda_=1.5)
    by_attribute = [[prices[a, scale + 1][0] for scale in range(len(own))] for a, own in enumerate(table)]
    return least_cost(table, y, by_attribute)
