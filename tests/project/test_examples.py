"""The examples in the README and the manual work as shown."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import engine
from tests.engine.tables import random_problem

ROOT = Path(__file__).parents[2]


def check(shown, actual, ids):
    """A shown reply may leave out fields, digits and the ends of lists. `$NAME` stands for one id."""
    if isinstance(shown, dict):
        for key, value in shown.items():
            check(value, actual[key], ids)
    elif isinstance(shown, list):
        for value, counterpart in zip(shown, actual[: len(shown)], strict=True):
            check(value, counterpart, ids)
    elif isinstance(shown, str) and shown.startswith("$"):
        assert ids.setdefault(shown[1:], actual) == actual
    else:
        assert actual == (pytest.approx(shown, abs=5e-4) if isinstance(shown, float) else shown)


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/guide.md"])
def test_each_call_gives_the_reply_that_is_shown(server, page):
    blocks = re.findall(r"```sh\n(.*?)```\n(?:```(\w+)\n(.*?)```)?", (ROOT / page).read_text(), re.DOTALL)
    calls = [block for block in blocks if "curl" in block[0]]
    assert len(calls) >= 3
    ids = {"URL": server.url, "no_proxy": "*"}
    for command, language, shown in calls:
        command = command.replace("curl ", "curl --fail-with-body ")
        run = subprocess.run(
            command, shell=True, cwd=ROOT, env=os.environ | ids, capture_output=True, text=True
        )
        if language == "json":
            check(json.loads(shown), json.loads(run.stdout), ids)
        else:
            assert (run.returncode, run.stdout[: len(shown)]) == (0, shown)


def test_a_new_pruning_method_needs_only_the_file_that_is_shown():
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)
    exec(source, names := {})
    options = engine.Options().model_copy(update={"pruning": [names["Shallow"]()]})
    (variant,) = engine.train(random_problem(0, 2), options).variants
    assert (variant.name, variant.params, variant.depth) == ("shallow", {"depth": 2}, 2)
    assert 0 < variant.cv_loss < 1


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
