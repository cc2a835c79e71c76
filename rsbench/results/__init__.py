"""The results folder: its files, their columns, and the figures derived from stored predictions."""
