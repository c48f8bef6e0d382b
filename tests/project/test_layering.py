"""Who may import what."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import engine

ROOT = Path(__file__).parents[2]


def nodes(package):
    for file in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            yield str(file.relative_to(ROOT)), node


def imports(package):
    """Each file, with the dotted name of each thing that it imports."""
    for file, node in nodes(package):
        if isinstance(node, ast.Import):
            yield from ((file, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


def importers(package, *libraries):
    return {file for file, name in imports(package) if name.partition(".")[0] in libraries}


def test_the_engine_knows_only_arrays():
    used = {name.partition(".")[0] for _, name in imports("engine")}
    assert used - sys.stdlib_module_names <= {"engine", "numpy", "numba", "llvmlite", "msgspec", "pydantic"}


def test_the_service_uses_only_what_the_engine_exports():
    used = {name.removeprefix("engine.") for _, name in imports("service") if name.startswith("engine.")}
    for _, node in nodes("service"):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "engine":
            used.add(node.attr)
    assert "train" in used
    assert used <= set(engine.__all__)


def test_dbos_stays_behind_one_module():
    assert importers("service", "dbos") | importers("migrations", "dbos") == {"service/jobs/queue.py"}


def test_operations_know_no_http():
    knowing = importers("service", "fastapi", "starlette")
    assert "service/jobs/routes.py" in knowing
    assert [file for file in knowing if file.endswith(("/operations.py", "/tables.py"))] == []


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("service.cli", {"numpy", "sqlalchemy", "fastapi"}),
        ("service.worker.main", {"numpy", "numba", "polars", "fastapi"}),
        ("service.worker.training", {"fastapi", "dbos", "clevercsv", "alembic"}),
    ],
)
def test_a_process_loads_only_what_it_needs(module, heavy):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True)
    assert heavy.intersection(loaded.stdout.split()) == set()
