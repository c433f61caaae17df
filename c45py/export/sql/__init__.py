"""A classifier as one query, in the SQL that SQLite and DuckDB have in common."""
