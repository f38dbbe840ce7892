"""Stored Tallybench results in; figures out. No problem or variant is known by name."""
