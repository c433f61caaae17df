"""Saved models. docs/model-files.md describes the formats."""
