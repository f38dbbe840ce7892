"""Finds what became faster or slower from one run, or set of runs, to another."""
