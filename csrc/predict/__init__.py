"""Classifying cases with a finished model."""
