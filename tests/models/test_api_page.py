"""docs/api.md says what the service does."""

import re
from pathlib import Path

from service.training import JobRequest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/api.md").read_text()


def section(title):
    return PAGE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def terms(title):
    """The code words in each row of the section's tables, from the first cell that has any."""
    cells = re.findall(r"^(?:\| \d+ )?\| (`.*?) \|", section(title), re.MULTILINE)
    return set(re.findall(r"`(.*?)`", " ".join(cells)))


def sources(*folders):
    return "\n".join(path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.py"))


def test_every_route_is_listed(api):
    paths = api.get("/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert terms("Routes") | terms("Open Inference Protocol") == routes


def test_every_job_option_is_listed():
    assert terms("Jobs") == JobRequest.model_fields.keys()


def test_every_error_code_is_listed():
    """The codes are those of the error classes, the engine's refusals and the ways in which a job fails."""
    declared = r'^    code = "(\w+)"|(?:fail,|detail =|job,|code: str =|\.",|\}",) "([a-z]+_[a-z_]+)"[,)\n]'
    codes = set(map("".join, re.findall(declared, sources("service", "engine"), re.MULTILINE)))
    assert terms("Errors") == codes - {"conflict"}  # which is only a base class


def test_every_warning_of_a_model_is_listed():
    codes = re.findall(r'(?:code=|ROOT_ONLY = )"(\w+)"', sources("service/training", "service/models"))
    assert terms("Warnings") == {*codes, "unseen_level"}
