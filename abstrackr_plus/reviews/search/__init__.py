"""Full-text search of a review's citations."""
