"""Collects runs, fits the models, chooses the policy, and reports on it."""
