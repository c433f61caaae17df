"""Tables in any format, as blocks of rows."""
