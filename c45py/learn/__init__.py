"""Learners: functions from a view of the training cases to a classifier."""
