"""Writes files without losing any that the user made."""
