"""Checks which published findings hold on another machine."""
