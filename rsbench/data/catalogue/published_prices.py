"""The real prices of some sets' tests, from Turney (1995), JAIR 2, in Canadian dollars."""

from pathlib import Path

from rsbench.errors import InputError, listing
from rsbench.shipped import DATASETS

PRICE_LISTS = {path.stem: path for path in sorted((DATASETS / "prices").glob("*.csv"))}


def published_prices(name: str) -> Path:
    """A catalogue set's price list, with the columns attribute, price, group and discounted."""
    if name not in PRICE_LISTS:
        raise InputError(
            f"{name} has no published prices; the sets that have them are {listing(PRICE_LISTS)}"
        )
    return PRICE_LISTS[name]
