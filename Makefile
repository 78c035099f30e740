PYTHON ?= python3
BIN := .venv/bin
UV := .venv-uv/bin/uv
WEIGHTS := $(shell find spacy_deci/weights ! -type d)
COMPILE := $(UV) pip compile setup.py --quiet --python $(PYTHON) --no-annotate --no-header

# Without cached bytecode, every process spends more time compiling torch and spaCy than loading them.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-setup nltk-data lint lock

demo: .venv/.en_deci
	$(BIN)/python examples/demo.py examples/flood.txt

test: lint test-setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

test-setup: .venv/.en_deci .venv-wordnet/.installed nltk-data

nltk-data: .venv/.parser
	$(BIN)/deci workflow nltk-data

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

# Pin the latest release of each library, for every platform.
lock: | $(UV)
	$(COMPILE) --python-version 3.15 --extra dev --universal --upgrade --output-file requirements.lock

# uv has an environment of its own, so that Python is the only prerequisite.
$(UV):
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/python -m pip install --quiet uv

# An existing .venv is kept unless its Python is too old. The lock file is a constraint, so that
# UV_TORCH_BACKEND=cpu omits the CUDA libraries that it pins.
.venv/.installed: requirements.lock setup.py | $(UV)
	$(BIN)/python -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null \
		|| $(UV) venv --quiet --clear --python $(PYTHON) .venv
	$(UV) pip install --quiet --python $(BIN)/python --constraint requirements.lock --editable '.[dev]'
	touch $@

# A target of its own, so that `make --jobs` runs one conda client at a time.
.venv/.parser: .venv/.installed
	$(BIN)/deci workflow parser
	touch $@

.venv/.en_deci: .venv/.parser $(WEIGHTS)
	$(BIN)/deci install
	touch $@

# spacy-wordnet needs an old NLTK. This environment holds those two, at the versions that the extra
# resolves to, and imports the rest from .venv.
.venv-wordnet/.installed: .venv/.installed | $(UV)
	$(UV) venv --quiet --clear --python $(BIN)/python .venv-wordnet
	$(BIN)/python -c 'import site; print(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")' \
		> "$$(.venv-wordnet/bin/python -c 'import site; print(site.getsitepackages()[0])')/main.pth"
	$(COMPILE) --extra spacy-wordnet | grep -E '^(nltk|spacy-wordnet)==' > .venv-wordnet/requirements.txt
	$(UV) pip install --quiet --python .venv-wordnet/bin/python --no-deps --requirement .venv-wordnet/requirements.txt
	touch $@
