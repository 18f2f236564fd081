PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
export NO_MKDOCS_2_WARNING := 1

.PHONY: docs test install site preview proofs bench lint snippets spec constraints

docs: .venv/.docs  ## Serve the handbook, with a temporary API for its examples. PORT=9000 for another port.
	@echo "To run an example, open another terminal here and run:  source .venv/bin/activate"
	@$(BIN)/memorist docs $(if $(PORT),--port $(PORT))

test: install  ## Run every test. ARGS="tests/engine -x" goes to pytest.
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

install: .venv/.all  ## Set up .venv with every extra and test dependency.

site: .venv/.docs  ## Build the static site into site/, strictly.
	$(BIN)/mkdocs build --strict

preview: .venv/.docs  ## Serve the site alone, and rebuild it at each change.
	$(BIN)/mkdocs serve

proofs: install  ## Run the proofs at their full size, and print their figures. It takes about half an hour.
	PROOFS=full $(BIN)/pytest --numprocesses 2 -rP --show-capture stdout tests/proofs $(ARGS)

bench: install  ## Measure the site in Chromium.
	PYTHONPATH=docs/hooks $(BIN)/python -m benchmarks.site

lint: install  ## Run ruff, mypy and import-linter.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

snippets: install  ## Run every snippet, and rewrite its #> lines with what it printed.
	$(BIN)/pytest tests/site/test_snippets.py -k shown_output --update-examples

spec: install  ## Write the OpenAPI documents in specs/ from the server.
	$(BIN)/python -m memorist.server.openapi > specs/openapi.json
	$(BIN)/python -m memorist.server.dakera.openapi > specs/dakera.json

constraints: install  ## Pin the versions in constraints.txt again.
	$(BIN)/uv pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-annotate --no-header --quiet --output-file constraints.txt

.venv/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Memorist needs Python 3.11 or later. Name one with PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	@touch $@

.venv/.docs: .venv/.created pyproject.toml constraints.txt
	@echo "Installing into .venv. This takes a minute or two."
	$(INSTALL) --editable '.[docs,testing]'
	@touch $@

# With uv, since pip takes minutes over the frameworks.
.venv/.all: .venv/.created pyproject.toml constraints.txt
	$(INSTALL) uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt \
		--editable . --requirements pyproject.toml --all-extras --group dev
	@touch $@ .venv/.docs
