"""Gives Python the names in forms.pxd."""
