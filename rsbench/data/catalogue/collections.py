"""Names for several bundled sets at once."""

from rsbench.data.catalogue.entries import CATALOGUE, Entry

SMALL_ROWS, SMALL_ATTRIBUTES = 500, 100

MEANINGS = {
    "small": f"at most {SMALL_ROWS} rows and {SMALL_ATTRIBUTES} attributes",
    "numeric": "only numeric attributes",
    "mixed": "numeric and nominal attributes",
    "nominal": "only nominal attributes",
    "wide": "more attributes than rows, of any type",
    "bundled": "any shape and type",
}


def _collections_of(entry: Entry) -> set[str]:
    if not entry.is_bundled:
        return set()
    if entry.rows <= SMALL_ROWS and entry.default_attributes <= SMALL_ATTRIBUTES:
        return {"bundled", entry.kind, "small"}
    return {"bundled", entry.kind}


COLLECTIONS: dict[str, list[str]] = {
    collection: [name for name, entry in CATALOGUE.items() if collection in _collections_of(entry)]
    for collection in MEANINGS
}
