"""The dialects, by the names that `--dialect` takes."""

from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.dialects.duckdb import DuckDB
from c45py.export.sql.dialects.mysql import MySQL
from c45py.export.sql.dialects.postgres import PostgreSQL
from c45py.export.sql.dialects.spark import Spark
from c45py.export.sql.dialects.sqlite import SQLite

DIALECTS: dict[str, Dialect] = {
    "sqlite": SQLite(),
    "duckdb": DuckDB(),
    "postgres": PostgreSQL(),
    "mysql": MySQL(),
    "spark": Spark(),
}
