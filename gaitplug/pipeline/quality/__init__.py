"""Checks of a trial and its cycles, one to a file."""
