"""`deci why`."""

from ..helpers import STORY
from ..records import make_flood_record, make_record, run_deci, write_lines


def test_tree_follows_chains_and_quotes_sentences(tmp_path, capsys):
    path = write_lines(tmp_path / "a.jsonl", [make_flood_record(id="a")])
    assert run_deci("why", path, "closure") == 0
    assert capsys.readouterr().out.splitlines() == [
        "a:",
        "shops closed",
        "└── because: deluge cut power (0.55, implied)",
        '    "The deluge cut power."',
        '    "Shops closed."',
        "    └── because: deluge (0.80, implied, hedged)",
        '        "The deluge cut power."',
        "        └── because: heavy rain (0.95, stated)",
        '            "🌧 Rain caused a flood."',
        "",
    ]
    assert run_deci("why", path, "heavy rain", "--consequences", "--depth", 1) == 0
    assert "└── led to: flood (0.95, stated, goes on)" in capsys.readouterr().out
    assert "No event" in run_deci("why", path, "volcano")


def test_id_selects_documents(tmp_path, capsys):
    path = write_lines(tmp_path / "a.jsonl", [make_flood_record(id=id) for id in (1, "b", "c")])
    assert run_deci("why", path, "flood", "--id", 1, "--id", "c") == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if line.endswith(":")] == ["1:", "c:"]
    assert run_deci("why", path, "flood", "--id", "d") == 1
    assert "No document has the ID 'd'" in capsys.readouterr().err


def test_cycle_is_printed_once(tmp_path, capsys):
    cycle = make_record("[Rain] [frost] [wind].", [(0, 1), (1, 2), (2, 0)])
    assert run_deci("why", write_lines(tmp_path / "a.jsonl", [cycle]), "rain") == 0
    assert capsys.readouterr().out.count("because") == 3


def test_text_input_is_extracted(en_deci, tmp_path, capsys):
    (tmp_path / "a.txt").write_text(STORY)
    assert run_deci("why", tmp_path / "a.txt", "collapse") == 0
    assert "because: the quake" in capsys.readouterr().out


def test_events_with_only_offsets_are_described(tmp_path, capsys):
    row = {
        "text": "Frost killed vines.",
        "events": [{"start": 0, "end": 5}, {"start": 6, "end": 12}],
        "causal_links": [{"cause": 0, "effect": 1}],
    }
    dangling = {**row, "causal_links": [{"cause": 0, "effect": 2}]}
    assert run_deci("why", write_lines(tmp_path / "a.jsonl", [row, dangling]), "kill") == 1
    out, err = capsys.readouterr()
    assert "Frost killed vines\n└── because: Frost" in out
    assert "line 2: there is no event 2" in err
