"""From a config to stored results: the plan, then reducing, judging and choosing, then the tables."""
