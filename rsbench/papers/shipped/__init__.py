"""The papers that come with rsbench. Each is a paper folder, with a `REVIEW` for its layouts and claims.

Their printed.csv files hold the papers' own figures, errors included, and never results of rsbench.
"""
