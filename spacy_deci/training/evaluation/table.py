"""A table of results, as Markdown and JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...util.files import write_atomically


@dataclass
class Table:
    """A table of results.

    rows: The formatted cells.
    data: The unrounded values of each row.
    """

    columns: Sequence[str]
    rows: list[Sequence[str]] = field(default_factory=list)
    data: list[dict[str, Any]] = field(default_factory=list)

    def add(self, cells: Sequence[str], **data: Any) -> None:
        self.rows.append(cells)
        self.data.append({"row": cells[0], **data})

    def to_markdown(self) -> str:
        header, *rows = (f"| {' | '.join(cells)} |" for cells in [self.columns, *self.rows])
        return "\n".join([header, "|---" * len(self.columns) + "|", *rows]) + "\n"

    def to_disk(self, stem: Path) -> None:
        """Write `stem`.md and `stem`.json."""
        texts = {"md": self.to_markdown(), "json": json.dumps(self.data, indent=2) + "\n"}
        for suffix, text in texts.items():
            with write_atomically(stem.with_name(f"{stem.name}.{suffix}")) as temporary_path:
                temporary_path.write_text(text, encoding="utf-8")
