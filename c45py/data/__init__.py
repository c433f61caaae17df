"""Schemas, datasets, formulas and splits, in memory."""
