"""Search state shared by the engines and the feature probes."""
