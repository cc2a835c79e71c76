"""One table and one answer: which tests to order or which rules hold, and their use on new cases."""
