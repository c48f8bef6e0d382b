"""The examples in docs/exports.md are what the service writes."""

import json
import re
from dataclasses import fields
from pathlib import Path

import pytest

from service.exports.formats import FORMATS
from service.exports.options import ExportOptions
from tests.harness import DATA

PAGE = (Path(__file__).parents[2] / "docs/exports.md").read_text()
EXAMPLES = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))


@pytest.fixture(scope="module")
def penguins(api):
    return api.train(DATA / "penguins.csv", "species")


def without_ids(text):
    return re.sub(r"(?m)^( *)\d+\) ", r"\1", text)


@pytest.mark.parametrize("name", ["text", "rules", "sql"])
def test_an_export(penguins, export, name):
    written = export(penguins, name, subtree="leaves:3").replace(penguins["id"], "MODEL")
    assert without_ids(written) == without_ids(EXAMPLES[name])


def test_the_explanation(api, penguins):
    row = json.loads(re.search(r"^`({.*})`:$", PAGE, re.MULTILINE)[1])
    reply = api.predict(penguins, [row], explain=True, subtree="leaves:3")
    assert reply["explanations"] == [json.loads(EXAMPLES["json"])]


def test_every_format_and_option_is_named():
    options = ["class" if field.name == "label" else field.name for field in fields(ExportOptions)]
    assert [name for name in (*FORMATS, *options) if not re.search(f"[`&]{name}[`=]", PAGE)] == []
