"""Consistency of setup.py, project.yml and the shipped config with the code."""

import shlex
from importlib.metadata import distribution

import pytest
import spacy
import srsly
import typer

from spacy_deci.cli import app
from spacy_deci.components.encoder_files import SHIPPED_DIRECTORY
from spacy_deci.research.reproduce.tables import TABLES

from .helpers import ROOT
from .records import run_deci

ENTRY_POINTS = [e for e in distribution("spacy-deci").entry_points if e.group.startswith("spacy_")]
PROJECT = srsly.read_yaml(ROOT / "project.yml")
STEPS = {step["name"]: step for step in PROJECT["commands"]}


@pytest.mark.parametrize("entry", ENTRY_POINTS, ids=lambda entry: entry.name)
def test_entry_point_is_registered(entry):
    if entry.group == "spacy_factories":
        nlp = spacy.blank("en")
        nlp.add_pipe(entry.name)
        assert nlp.pipe_names == [entry.name]
    else:
        assert spacy.registry.get(entry.group.removeprefix("spacy_"), entry.name) is entry.load()


@pytest.mark.parametrize("name", STEPS)
def test_step_dependency_is_source_path_or_output_of_another_step(name):
    outputs = {path for step in STEPS.values() for path in step.get("outputs", [])}
    outputs.add("metrics/conjoined/model.json.gz")  # `conjoined` always runs, so it lists none
    dependencies = STEPS[name].get("deps", [])
    assert [path for path in dependencies if not (path in outputs or (ROOT / path).exists())] == []
    assert ("spacy_deci" in dependencies) == ("compileall" in STEPS[name]["script"][0])


def test_step_scripts_use_existing_commands_and_options():
    lines = [line for step in STEPS.values() for line in step["script"]]
    calls = [shlex.split(line)[3:] for line in lines if line.startswith("python -m spacy_deci ")]
    assert calls
    for arguments in calls:
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        options = {word for word in arguments if word.startswith("--") and "." not in word}
        assert options <= {option for parameter in command.params for option in parameter.opts}


def test_each_table_has_a_step():
    expected = [f"table-{name}" for name in TABLES if name != "order"]
    assert PROJECT["workflows"]["richgcn"] == expected
    for name in TABLES:
        assert f"spacy_deci table {name} " in STEPS[f"table-{name}"]["script"][-1]


def contains_settings(section, settings):
    return all(
        contains_settings(section[key], value) if isinstance(value, dict) else section[key] == value
        for key, value in settings.items()
    )


def test_shipped_config_has_stages_and_settings_of_training_config():
    paths = [SHIPPED_DIRECTORY / "config.cfg", ROOT / "configs/deci.cfg"]
    shipped, training = map(spacy.util.load_config, paths)
    assert shipped["nlp"]["pipeline"] == training["nlp"]["pipeline"]
    assert contains_settings(shipped["components"], training["components"])


def test_command_exits_with_message_instead_of_traceback(tmp_path):
    message = run_deci("workflow", "convert", tmp_path, tmp_path)
    assert message.startswith("Error: There are no corpus files in")


def test_workflow_command_rejects_repeated_option(tmp_path, capsys):
    assert run_deci("workflow", "fit", "--output", tmp_path, "--output", tmp_path) == 2
    assert "takes one value" in capsys.readouterr().err
