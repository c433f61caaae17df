"""The .names file."""
