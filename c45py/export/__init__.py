"""Saved classifiers in forms that other programs use."""
