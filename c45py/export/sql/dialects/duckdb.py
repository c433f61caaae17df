"""DuckDB."""

from c45py.export.sql.dialects.dialect import ROW
from c45py.export.sql.dialects.row_ids import NumberedRows


class DuckDB(NumberedRows):
    name = "DuckDB"
    requirement = "DuckDB"

    kept_row = "whole_row"
    whole_row = f"struct_pack(*COLUMNS({ROW}.*))"

    def exact(self, text: str) -> str:
        return f'({text} COLLATE "C")'

    def is_text(self, given: str) -> str:
        return f"(typeof({given}) = 'VARCHAR' OR typeof({given}) LIKE 'ENUM%')"

    def unnested(self, arrays: str) -> str:
        return f"unnest(CAST('{arrays}' AS DOUBLE[][]))"

    def matches(self, text: str, pattern: str) -> str:
        return f"regexp_matches({text}, {self.string(pattern)})"
