"""Quinlan's files of cases."""
