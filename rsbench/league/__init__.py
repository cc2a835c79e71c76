"""The league: many reducers on many sets, its shipped results, and a user's algorithm beside them."""
