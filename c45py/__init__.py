"""C5.0's classifiers, from the same files, many times faster."""

__version__ = "0.2.0"
