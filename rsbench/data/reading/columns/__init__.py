"""From the cells of each column to numbers or categories."""
