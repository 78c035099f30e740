from pathlib import Path
from typing import Annotated

from typer import Argument

from ..util.errors import DeciError
lazy from ..research.crossval import bootstrap
lazy from ..research.crossval.results import pool_results, read_run
lazy from ..training.evaluation.report import TITLES, format_estimate

Run = Annotated[Path, Argument(exists=True, file_okay=False, help="A directory of saved folds.")]


def compare(first: Run, second: Run) -> None:
    """Compare two cross-validation runs' F1 by a paired bootstrap over their documents."""
    runs = [read_run(first), read_run(second)]
    settings = [(given, given) for given in runs[0][0].test if given in runs[1][0].test]
    if not settings and all(len(folds[0].test) == 1 for folds in runs):
        settings = [(next(iter(runs[0][0].test)), next(iter(runs[1][0].test)))]
    if not settings:
        raise DeciError("These runs were not tested in the same setting.")
    for setting_pair in settings:
        docs = [
            [pool_results(folds, given)] for folds, given in zip(runs, setting_pair, strict=True)
        ]
        difference, p = bootstrap.compare_runs(*docs)
        print(" against ".join(TITLES[given] for given in dict.fromkeys(setting_pair)))
        for path, run in zip((first, second), docs, strict=True):
            print(f"  {format_estimate(bootstrap.estimate_f1(run)):26}{path}")
        print(f"  {format_estimate(difference, '+'):26}first minus second, p = {p:.4f}")
