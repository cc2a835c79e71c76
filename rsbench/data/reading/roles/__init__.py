"""What each column is for: the class, the groups, an attribute, or an ID to leave out."""

from rsbench.data.reading.wording import counted

__all__ = ["counted"]
