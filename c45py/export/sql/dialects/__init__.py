"""What each database spells, or limits, in its own way."""
