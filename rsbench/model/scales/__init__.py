"""Multi-scale tables: how attributes get their scales, and the rows as bins."""
