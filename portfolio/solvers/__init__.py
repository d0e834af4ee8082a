"""The configured solvers, their adapters, and the processes that they run in."""
