"""Finished classifiers: how they predict, and their files."""
