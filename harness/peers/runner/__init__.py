"""Plans, times and records the peers. It knows no problem by name."""
