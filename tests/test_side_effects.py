"""The modules that en_deci imports and the process state that it changes, in a new interpreter."""

import json
import subprocess
import sys

import pytest

from .helpers import ROOT

PIPELINE_SCRIPT = """
import csv, gc, json, os, sys
from pathlib import Path

import spacy, torch
from spacy.tokens import Token

fork_hook_modules, register_at_fork = [], os.register_at_fork

def record_fork_hook(**hooks):
    fork_hook_modules.append(sys._getframe(1).f_globals["__name__"])
    register_at_fork(**hooks)

def get_state():
    return {
        "switch_interval": sys.getswitchinterval(),
        "recursion_limit": sys.getrecursionlimit(),
        "gc_threshold": gc.get_threshold(),
        "csv_field_limit": csv.field_size_limit(),
        "torch_threads": torch.get_num_threads(),
        "grad_enabled": torch.is_grad_enabled(),
        "omp_threads": os.environ.get("OMP_NUM_THREADS"),
        "foreign_extension": Token.get_extension("wordnet"),
    }

os.register_at_fork = record_fork_hook
torch.set_num_threads(3)
Token.set_extension("wordnet", default=None)
result = {"before": get_state()}
spacy.blank("en")
result["blank_modules"] = list(sys.modules)

from spacy_deci.cli import app

examples, output = map(Path, sys.argv[1:])
app(["extract", str(examples / "incidents.csv"), "-o", str(output)], standalone_mode=False)
result |= {"after": get_state(), "modules": list(sys.modules), "fork_hooks": fork_hook_modules}
print(json.dumps(result))
"""

HELP_SCRIPT = """
import sys
from spacy_deci.cli import app

app(["--help"], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""


@pytest.fixture(scope="module")
def extract_run(en_deci, tmp_path_factory):
    """The state of a process that loads en_deci and runs it through `deci extract`."""
    output = tmp_path_factory.mktemp("side_effects") / "links.jsonl"
    command = [sys.executable, "-c", PIPELINE_SCRIPT, ROOT / "examples", output]
    return json.loads(subprocess.check_output(command, text=True, timeout=240))


def filter_modules(modules, *packages):
    return [name for name in modules if any(f"{name}.".startswith(f"{p}.") for p in packages)]


def test_pipeline_preserves_process_state(extract_run):
    assert extract_run["after"] == extract_run["before"]
    assert filter_modules(extract_run["fork_hooks"], "spacy_deci") == []


def test_pipeline_imports_no_training_or_research_module(extract_run):
    modules = extract_run["modules"]
    assert "spacy_deci.components.event_causality" in modules
    assert filter_modules(modules, "spacy_deci.training", "spacy_deci.research") == []


def test_prediction_imports_no_hugging_face_model_class(extract_run):
    assert "transformers.modeling_utils" not in extract_run["modules"]


def test_blank_pipeline_imports_factories_but_no_model(extract_run):
    modules = extract_run["blank_modules"]
    assert {"spacy_deci.factories", "spacy_deci.research_factories"} <= set(modules)
    assert filter_modules(modules, "spacy_deci.models", "spacy_deci.features") == []


def test_help_imports_no_large_library():
    command = [sys.executable, "-c", HELP_SCRIPT]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "extract" in result.stdout
    libraries = ("spacy", "thinc", "torch", "numpy", "networkx", "pandas", "pyarrow")
    assert filter_modules(result.stderr.split(), *libraries) == []
