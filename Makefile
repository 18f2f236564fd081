PYTHON ?= python3
BIN := .venv/bin
TYPESCRIPT := clients/typescript
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder
export NO_MKDOCS_2_WARNING := 1
unexport PYTHONDONTWRITEBYTECODE

.PHONY: docs tutorials test test-slow install site preview proofs bench bench-site bench-documents bench-scaling bench-users bench-importing bench-console bench-streaming bench-proxy bench-recall bench-prompts bench-recall-speed bench-speed bench-databases bench-extraction bench-languages classifier fit lint lint-js typescript snippets screenshots spec constraints

docs: .venv/.docs  ## Serve the handbook, with a temporary API for its examples. PORT=9000 for another port.
	@echo "To run an example, open another terminal here and run:  source .venv/bin/activate"
	@$(BIN)/memorist docs $(if $(PORT),--port $(PORT))

tutorials: .venv/.tutorials  ## Open the tutorials in JupyterLab, with a temporary server. ARGS="--no-browser" goes to JupyterLab.
	@$(BIN)/python docs/hooks/open_tutorials.py $(ARGS)

test: install  ## Run the everyday tests. TESTS=all adds the slow ones; ARGS="tests/engine -x" goes to pytest.
	$(PYTEST) --part=$(if $(filter all full,$(TESTS)),all,everyday) $(ARGS)

test-slow: install  ## Run only the tests that `make test` leaves out.
	$(PYTEST) --part=slow $(ARGS)

install: .venv/.all  ## Set up .venv with every extra and test dependency.

site: .venv/.docs  ## Build the static site into site/, strictly.
	$(BIN)/mkdocs build --strict

preview: .venv/.docs  ## Serve the site alone, and rebuild it at each change.
	$(BIN)/mkdocs serve

proofs: install  ## Run the proofs at their full size, and print their figures. It takes about half an hour.
	TESTS=full $(BIN)/pytest --numprocesses 2 -rP --show-capture stdout tests/proofs $(ARGS)

# LOCOMO and LONGMEMEVAL are the paths of those two data sets. See docs/reference/benchmarks.md.
DATA = --locomo "$(or $(LOCOMO),$(error Give LOCOMO=PATH))" --longmemeval "$(or $(LONGMEMEVAL),$(error Give LONGMEMEVAL=PATH))"

bench: bench-site bench-documents bench-streaming bench-proxy bench-scaling bench-users bench-importing bench-console bench-extraction $(if $(LOCOMO)$(LONGMEMEVAL),bench-recall bench-recall-speed bench-speed bench-databases)  ## Run the benchmarks.
	@$(if $(LOCOMO),,echo "For recall, speed and the databases too, give LOCOMO=PATH and LONGMEMEVAL=PATH.")

bench-site bench-streaming bench-proxy bench-scaling bench-users bench-importing bench-console: bench-%: install
	PYTHONPATH=docs/hooks $(BIN)/python -m benchmarks.$*

bench-documents: site  ## Store the site's pages as documents, and recall them with the site's search queries.
	$(BIN)/python -m benchmarks.documents $(ARGS)

bench-recall: install
	$(BIN)/python -m benchmarks.recall $(DATA) --plot docs/assets/recall.svg $(ARGS)

bench-prompts: install  ## Measure what prompts hold, on benchmarks/histories. ARENA, MEMORA and IKAT (with LONGMEMEVAL) add those sets.
	$(BIN)/python -m benchmarks.prompts --users benchmarks/histories/*.jsonl --held-out benchmarks/histories/held-out/*.jsonl \
		$(if $(ARENA),--arena "$(ARENA)") \
		$(if $(MEMORA),--memora "$(MEMORA)") $(if $(IKAT),--ikat "$(IKAT)") $(if $(LONGMEMEVAL),--longmemeval "$(LONGMEMEVAL)") $(ARGS)

bench-recall-speed: install
	$(BIN)/python -m benchmarks.recall_speed $(DATA) $(ARGS)

bench-speed: install .venv/peers/.created
	$(BIN)/python -m benchmarks.speed $(DATA) --plot docs/assets/speed.svg --peers .venv/peers/bin/python

bench-databases: install
	$(BIN)/python -m benchmarks.databases --longmemeval "$(LONGMEMEVAL)"

bench-extraction: install  ## Measure the built-in extractor. With LOCOMO and LONGMEMEVAL, on their evidence too.
	$(BIN)/python -m benchmarks.extraction $(if $(LOCOMO)$(LONGMEMEVAL),$(DATA)) $(ARGS)

bench-languages: install  ## Measure recall and extraction in five languages. ARGS="MODEL ..." names the embedders.
	$(BIN)/python -m benchmarks.languages $(ARGS)

classifier: install  ## Train the classifiers on training/, and then the map from requests to facts. Write their weights.
	$(BIN)/python -m training.train $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m training.bearing)

fit: install  ## Fit the ranking's weights to LOCOMO and LONGMEMEVAL, and print them.
	$(BIN)/python -m benchmarks.fit $(DATA) $(ARGS)

lint: install lint-js  ## Run ruff, mypy and import-linter, and the checks of the JavaScript.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: node_modules/.package-lock.json $(TYPESCRIPT)/node_modules/.package-lock.json  ## Run ESLint and tsc. It needs Node.js 20 or later.
	npm run --silent lint
	cd $(TYPESCRIPT) && npm run --silent lint

typescript: $(TYPESCRIPT)/node_modules/.package-lock.json  ## Pack the TypeScript client, and print the tarball's path.
	@mkdir -p dist && cd $(TYPESCRIPT) && rm -rf dist && name=$$(npm pack --silent --pack-destination ../../dist) && echo "$(CURDIR)/dist/$$name"

snippets: install  ## Run every snippet, and rewrite the output that it shows.
	$(BIN)/pytest tests/snippets tests/typescript/test_snippets.py -k shown_output --update-examples

screenshots: install  ## Take the console guide's screenshots again. It needs Chromium.
	PYTHONPATH=docs/hooks $(BIN)/python -m tests.console.screenshots

spec: install $(TYPESCRIPT)/node_modules/.package-lock.json  ## Write the OpenAPI documents in specs/ from the server, and then the TypeScript types and their reference.
	$(BIN)/python docs/hooks/openapi_document.py > specs/openapi.json
	$(BIN)/python docs/hooks/openapi_dakera.py > specs/dakera.json
	cd $(TYPESCRIPT) && npm run --silent generate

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

.venv/.tutorials: .venv/.created pyproject.toml constraints.txt
	@echo "Installing into .venv. This takes a minute or two."
	$(INSTALL) --editable '.[tutorials]'
	@touch $@

# With uv, since pip takes minutes over the frameworks.
# JupyterLab brings rfc3987-syntax but works without it, and it adds two seconds to each import of jsonschema.
.venv/.all: .venv/.created pyproject.toml constraints.txt
	$(INSTALL) uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt \
		--editable . --requirements pyproject.toml --all-extras --group dev
	$(BIN)/uv pip uninstall --quiet --python $(BIN)/python rfc3987-syntax
	@touch $@ .venv/.docs .venv/.tutorials

.venv/peers/.created: benchmarks/peers.txt | install
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/peers
	$(BIN)/uv pip install --quiet --python .venv/peers/bin/python --requirements benchmarks/peers.txt --editable .
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --silent

$(TYPESCRIPT)/node_modules/.package-lock.json: $(TYPESCRIPT)/package-lock.json
	cd $(TYPESCRIPT) && npm ci --ignore-scripts --no-audit --no-fund --silent
