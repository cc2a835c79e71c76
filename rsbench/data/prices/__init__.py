"""Files that say what tests cost, and what a wrong prediction costs."""

from rsbench.data.prices.error_costs import read_error_costs
from rsbench.data.prices.price_lists import PriceList, read_prices

__all__ = ["PriceList", "read_error_costs", "read_prices"]
