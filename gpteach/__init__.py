"""Gaussian processes, written to be read."""
