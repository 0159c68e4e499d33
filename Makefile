ENV := .venv
BIN := $(ENV)/bin
READY := $(ENV)/.ready
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) >/dev/null && echo $(tool))))

.PHONY: demo public env lint test test-all benchmark examples lock

demo: $(READY)
	@$(BIN)/matchpaper build

public: public/study.yaml $(READY)
	@$(BIN)/matchpaper fetch public
	@$(BIN)/matchpaper build public

public/study.yaml: | $(READY)
	$(if $(CONTACT),,$(error Squiggle asks who is calling. Run: make public CONTACT=your@email))
	@$(BIN)/matchpaper init public --example public --contact "$(CONTACT)"

env: $(READY)

$(READY): environment.yml constraints.txt
	rm -rf $(ENV)
ifneq ($(CONDA),)
	$(CONDA) env create --yes --quiet --prefix "$(CURDIR)/$(ENV)" --file environment.yml
else
	python3 -m venv $(ENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	command -v quarto >/dev/null || $(BIN)/python -m pip install --quiet 'quarto-cli==1.9.*'
endif
	touch $@

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/lint-imports --no-logo

test: lint
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow"

test-all: test
	$(BIN)/pytest -m slow

benchmark: $(READY)
	$(BIN)/python -m benchmarks

# Needs Poppler and Graphviz.
examples: $(READY)
	$(if $(MATCHPAPER_REFERENCE),,$(error Set MATCHPAPER_REFERENCE to the reference study's folder))
	$(BIN)/python docs/examples/remake.py "$(MATCHPAPER_REFERENCE)"

# Needs uv.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt
