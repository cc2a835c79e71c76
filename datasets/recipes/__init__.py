"""How each bundled set is made from the packages that carry it."""
