PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run setup test quick lint docs

run: $(READY)
	$(BIN)/loadscope

setup: $(READY)

test: lint
	$(BIN)/pytest -n 2 --dist loadgroup

quick: $(READY)
	$(BIN)/pytest -n 2 -m "not slow and not browser"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python -m scripts.settings_tables
	$(BIN)/python -m scripts.screenshots

# torch goes first, so that no other package pulls in a different build of it.
$(READY): .python-version pyproject.toml requirements.txt requirements-dev.txt
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet "$$(grep '^torch==' requirements.txt)"
	$(BIN)/pip install --quiet -r requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@
