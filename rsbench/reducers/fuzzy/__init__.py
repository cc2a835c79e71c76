"""Reducers on fuzzy similarity."""

MEMBERS: dict[str, str] = {
    "fsiar": "fsiar:FSIAR",
    "fruar": "fruar:FRUAR",
    "fixed_threshold_mg": "fixed_threshold:FixedThresholdMG",
    "fuzzy_quickreduct": "quickreduct:FuzzyQuickReduct",
    "fie": "fie:FIE",
    "fmiufs": "fmiufs:FMIUFS",
    "euiar": "euiar:EUIAR",
    "hkcmi": "hkcmi:HKCMI",
}
