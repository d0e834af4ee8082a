"""Formulas, their DIMACS text, answers and generators."""
