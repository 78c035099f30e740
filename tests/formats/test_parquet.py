from datetime import date
from decimal import Decimal

import pyarrow

from .samples import build_parquet, read_sample


def test_values_become_json_values(tmp_path):
    columns = {
        "text": [b"caf\xc3\xa9", None],
        "day": [date(2024, 1, 5), None],
        "time": pyarrow.array([1_000_000_001, None], pyarrow.timestamp("ns")),
        "cost": [Decimal("1.50"), None],
        "parts": [[{"name": "pump"}], []],
    }
    (first, second), [problem] = read_sample(tmp_path, "a.parquet", build_parquet(columns))
    assert first.text == "café"
    assert first.meta == {
        **{"day": "2024-01-05", "time": "1970-01-01T00:00:01"},
        **{"cost": "1.50", "parts": [{"name": "pump"}]},
    }
    assert (second.text, problem) == ("", "warning: a.parquet, row 2: the text is empty")
