"""What a reducer has to beat, and selections that were made elsewhere."""

MEMBERS: dict[str, str] = {
    "random_subset": "baselines:RandomSubset",
    "all_attributes": "baselines:AllAttributes",
    "fixed": "fixed:Fixed",
}
