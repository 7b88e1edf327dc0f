# Every target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
# Hundreds of tests start the judge afresh, and each would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run serve test lint bench oracle translations demo clean

run: .venv/.judge
	@$(BIN)/judge submissions/info_gain.py

serve: .venv/.server
	@test -d build/course || $(BIN)/judge new build/course/hw1 >/dev/null
	@$(BIN)/judge serve build/course --open

test: .venv/.test
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.test
	$(BIN)/python -m benchmarks $(ONLY)

oracle: .venv/.test
	$(BIN)/python -m tests.oracle

translations: .venv/.test
	$(BIN)/python -m judge.language.extract $(NEW)

demo: .venv/.judge
	rm -rf build/demo
	$(BIN)/judge new build/demo/assignment
	$(BIN)/judge grade build/demo/assignment docs/example-class --out build/demo/grades
	mkdir build/demo/homework && cp docs/example-homework/late-days.csv build/demo/homework
	$(BIN)/judge grade docs/example-homework docs/example-homework/download \
		--roster docs/example-homework/roster.csv --out build/demo/homework
	$(BIN)/judge grade docs/example-sheet docs/example-sheet/class --out build/demo/sheet

clean:
	rm -rf .venv build dist

# Installing compiles the translations.
.venv/.judge: pyproject.toml $(wildcard judge/language/translations/*.po)
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --editable . >&2
	@touch $@

.venv/.server .venv/.test .venv/.lint: .venv/.%: .venv/.judge
	@$(BIN)/pip install --quiet --editable '.[$*]' >&2
	@touch $@
