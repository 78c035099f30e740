import json

import pytest

from spacy_deci.formats.extracted import read_records


@pytest.mark.parametrize(
    ("stored", "requested", "warning_count", "expected"),
    [(0.4, 0.2, 1, 0.4), (0.4, 0.4, 0, 0.4), (0.4, 0.6, 0, 0.6), (None, 0.2, 0, 0.2)],
)
def test_threshold_under_extraction_threshold_warns_once(
    tmp_path, stored, requested, warning_count, expected
):
    line = json.dumps({"text": "a", "causal_links": [], "threshold": stored})
    (tmp_path / "a.jsonl").write_text(f"{line}\n{line}\n")
    *warnings, first, second = read_records(tmp_path / "a.jsonl", "utf-8", requested)
    assert ["0.2 is under 0.4" in warning.message for warning in warnings] == [True] * warning_count
    assert first.threshold == second.threshold == expected
