from pathlib import Path
from typing import Annotated

from typer import Option

from ..util.errors import DeciError
from ..util.output_guard import check_outputs
lazy from ..research.bethard2008 import run


def conjoined(
    treebank: Annotated[
        Path | None, Option(exists=True, file_okay=False, help="The Penn Treebank's .mrg files.")
    ] = None,
    labels: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="The pairs' labels. By default, the paper's."),
    ] = None,
    web1t: Annotated[
        Path | None, Option(exists=True, file_okay=False, help="Counts in Web 1T's layout.")
    ] = None,
    text: Annotated[
        list[Path] | None, Option(exists=True, help="Plain text for the keyword counts.")
    ] = None,
    model: Annotated[str | None, Option(help="Also score this pipeline, such as en_deci.")] = None,
    output: Annotated[Path, Option(file_okay=False, help="The output directory.")] = Path(
        "metrics/conjoined"
    ),
    data: Annotated[Path, Option(help="The corpora's DocBins, made if missing.")] = Path("corpus"),
) -> None:
    """Run Bethard and Martin's experiment: print Table 3, draw Figure 2, and save the model."""
    if web1t and text:
        raise DeciError("--web1t and --text cannot be combined.")
    try:
        output_files = run.OUTPUT_FILES  # resolves the lazy import
    except ModuleNotFoundError as error:
        raise DeciError(
            f"This command requires {error.name}: pip install '.[conjoined]'"
        ) from error
    inputs = [path for path in (treebank, labels, web1t, *(text or ())) if path]
    check_outputs(inputs, *(output / name for name in output_files))

    keywords = run.load_keywords(web1t, text or [])
    experiment = run.load_experiment(treebank, labels, data)
    print(run.run_experiment(experiment, keywords, model, output), end="")
