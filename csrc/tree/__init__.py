"""Growing and pruning C5.0's and C4.5's trees."""
