"""Results as one self-contained web page."""
