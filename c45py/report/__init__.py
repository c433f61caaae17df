"""Renders results and classifiers for people and programs."""
