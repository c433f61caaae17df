"""Saved models. docs/files.md describes the formats."""
