"""The experiments that a config may add: noise, repeated draws of costs, and running time."""
