"""From the text of a case file to coded columns."""
