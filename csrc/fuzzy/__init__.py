"""Growing and applying fuzzy trees."""
