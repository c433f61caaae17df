"""Measuring classifiers. Results are plain records, which the reports render."""
