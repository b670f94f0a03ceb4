"""Reports at the full-text stage."""
