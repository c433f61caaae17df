"""Scores for choosing attributes."""
