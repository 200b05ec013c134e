# Each target sets up what it needs in .venv. Choose the interpreter with `make PYTHON=python3.13`.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4

.PHONY: book lab test lint test-unit test-notebooks test-browser bench
.NOTPARALLEL:

# --all rechecks every link. Notebook outputs still come from the cache.
book: .venv/.book
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going

lab: .venv/.book
	$(BIN)/gpteach start .

test: lint test-unit test-notebooks test-browser

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-unit: .venv/.dev
	$(PYTEST) --dist loadfile --ignore tests/browser

test-notebooks: .venv/.dev
	$(PYTEST) --dist loadfile --nbval-lax --nbval-current-env book

# If the download fails, the tests say that they have no browser.
test-browser: .venv/.dev book
	-@test -n "$$GPTEACH_CHROMIUM" || command -v chromium || command -v chromium-browser \
		|| command -v google-chrome || $(BIN)/playwright install --no-shell chromium
	$(PYTEST) tests/browser

bench: .venv-bench/.peers .venv/.dev
	.venv-bench/bin/python -m benchmarks exact online
	$(BIN)/python -m benchmarks figures

.venv/bin/pip .venv-bench/bin/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(@:/bin/pip=)

.venv/.book: pyproject.toml requirements.txt | .venv/bin/pip
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.dev: pyproject.toml requirements.txt | .venv/bin/pip
	$(BIN)/pip install -e '.[dev]'
	touch .venv/.book $@

.venv-bench/.peers: pyproject.toml benchmarks/requirements.txt | .venv-bench/bin/pip
	.venv-bench/bin/pip install -e . -r benchmarks/requirements.txt
	touch $@
