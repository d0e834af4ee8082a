"""Decides which solver runs when (`plan`), and runs them so (`execute`)."""
