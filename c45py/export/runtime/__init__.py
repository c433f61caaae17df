"""The code of an exported Python module. It is copied there as text, into one namespace."""
