"""Where a grid's table is: past any title, under any header."""
