# Every target sets up .venv by itself. It takes Python 3.11 or later, and nothing else.
PYTHON ?= python3
BIN := .venv/bin
DEMO_READY := .venv/.demo-ready
DEV_READY := .venv/.dev-ready
NODE_READY := tests/blockkit/node_modules/.ready
SERVERS := .agent-servers
SENT := build/sent-to-slack

.PHONY: help demo test test-faults agent-servers lint check bench slack-types pictures
.NOTPARALLEL:

help:
	@echo 'make demo         run the demo; ARGS="--port 8001 --no-browser" passes options'
	@echo 'make test         run the tests; ARGS go to pytest'
	@echo 'make test-faults  run the fault tests and other slow ones; they need Node 20 or later'
	@echo 'make lint         check style, types and import rules'
	@echo 'make check        lint, then test'
	@echo 'make bench        run the benchmark; ARGS passes options'
	@echo 'make slack-types  check what the last tests sent against @slack/types; needs Node'
	@echo 'make pictures     draw each kind of card into build/pictures; needs Node and Chromium'

demo: $(DEMO_READY)
	$(BIN)/sayso demo $(ARGS)

test: $(DEV_READY)
	@rm -rf $(SENT)
	RECORD_SLACK_IN=$(CURDIR)/$(SENT) $(BIN)/pytest -n 3 $(ARGS)

test-faults: $(DEV_READY) agent-servers
	$(BIN)/pytest -m faults -n 2 $(ARGS)

# LangGraph's two dev servers, which the fault tests start on loopback.
agent-servers: $(SERVERS)/python/.ready $(SERVERS)/typescript/.ready

$(SERVERS)/python/.ready: tests/engines/server/python/requirements.txt | $(DEV_READY)
	@echo 'Installing the Python dev server into $(@D)'
	@$(BIN)/python -m venv $(@D)
	@$(BIN)/uv pip install -q --python $(@D)/bin/python --compile-bytecode -r $< \
	  || $(@D)/bin/python -m pip install -q -r $<
	@touch $@

$(SERVERS)/typescript/.ready: tests/engines/server/typescript/package.json
	@command -v npm >/dev/null || { echo 'The fault tests need Node 20 or later, with npm.' >&2; exit 1; }
	@echo 'Installing the TypeScript dev server into $(@D)'
	@mkdir -p $(@D) && cp $< $(@D)
	@cd $(@D) && npm install --no-audit --no-fund --no-update-notifier --loglevel=error
	@touch $@

lint: $(DEV_READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

bench: $(DEV_READY)
	$(BIN)/python -m bench $(ARGS)

slack-types: $(NODE_READY)
	@test -d $(SENT) || { echo 'Run make test first: it records what is sent.' >&2; exit 1; }
	node tests/blockkit/check.js $(SENT)

pictures: $(DEV_READY) $(NODE_READY)
	$(BIN)/python -m tests.blockkit.pictures build/pictures
	$(BIN)/python -m tests.blockkit.demo_picture build/pictures/sandbox.png

$(NODE_READY): tests/blockkit/package.json
	npm install --prefix tests/blockkit --ignore-scripts --no-package-lock --no-audit --no-fund
	@touch $@

# uv is several times faster than pip, but it does not read pip's settings, such as a mirror.
define install
@echo 'Installing Sayso with the extras $(EXTRAS) into .venv'
@{ $(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt uv \
  && $(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode \
       -c constraints.txt -b constraints.txt -e '.[$(EXTRAS)]'; } \
  || { echo 'That failed with uv. Trying pip, which is slower.'; \
       $(BIN)/python -m pip install -c constraints.txt -e '.[$(EXTRAS)]'; }
endef

$(DEMO_READY): EXTRAS = postgres,langchain
$(DEMO_READY): pyproject.toml constraints.txt | $(BIN)/pip
	$(install)
	@touch $@

$(DEV_READY): EXTRAS = postgres,langchain,dev
$(DEV_READY): pyproject.toml constraints.txt | $(BIN)/pip
	$(install)
	@touch $@ $(DEMO_READY)

# pip is the last thing that venv writes, so a half-made .venv is finished on the next run.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  found=$$($(PYTHON) -V 2>&1) || found=missing; \
	  echo "Sayso needs Python 3.11 or later, but $(PYTHON) is $$found." \
	    "Install one, or name it: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	@echo 'Creating .venv'
	@$(PYTHON) -m venv .venv
