"""Hierarchical hardness models (Xu, Hoos, Leyton-Brown, 2007). They see arrays only.

`model` predicts with numpy alone; the other modules fit. Runtimes are in log10 seconds.
"""
