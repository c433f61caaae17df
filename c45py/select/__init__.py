"""Choosing attributes before learning."""
