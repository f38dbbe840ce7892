"""Tests folk advice against results: the claims, the cells that test them, and the verdicts."""
