"""The public data sets: their entries, local files and downloads."""
