"""Tasks, the places where they run, and the store of their results. It knows no reducer or classifier."""
