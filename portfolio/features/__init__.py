"""Measures a formula. `catalogue` names every feature; one module computes each group."""
