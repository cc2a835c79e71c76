"""What each column is for: the class, the groups, an attribute, or an ID to leave out."""
