from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..util.errors import DeciError
from .options import Gpu
lazy from ..packaging.resources import ensure_parser
lazy from ..research.reproduce.tables import TABLES
lazy from ..research.reproduce.variants import ExperimentRunner
lazy from ..training.corpora.convert import ensure_corpora
lazy from ..util.gpu import activate_gpu


def table(
    name: Annotated[str, Argument(help="1, 2, 3, 4, shuffled, search, calibration, order.")],
    output: Annotated[Path, Option(file_okay=False, help="The output directory.")] = Path(
        "metrics"
    ),
    configs: Annotated[Path, Option(exists=True, file_okay=False)] = Path("configs"),
    data: Annotated[Path, Option(help="The corpora's DocBins, made if missing.")] = Path("corpus"),
    gpu_id: Gpu = -1,
) -> None:
    """Rerun a table of the research docs. An interrupted run resumes after its last fold."""
    if name not in TABLES:
        raise DeciError(f"Unknown table {name!r}. Expected one of {', '.join(TABLES)}.")
    activate_gpu(gpu_id)
    ensure_parser()
    result = TABLES[name](ExperimentRunner(ensure_corpora(data), configs, output / "runs", gpu_id))
    result.to_disk(output / f"table-{name}")
    print(result.to_markdown(), end="")
