"""docs/operations.md says what the code does."""

import re
from pathlib import Path

from service.settings import Settings

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/operations.md").read_text()


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `(PRUNERY_\w+)` \| (?:`(.*?)`)?", PAGE, re.MULTILINE))
    del listed["PRUNERY_CACHE_DIR"]  # The engine reads it.
    fields = Settings.model_fields
    assert listed == {f"PRUNERY_{name.upper()}": str(field.default) for name, field in fields.items()}


def test_every_metric_is_listed(api):
    served = re.findall(r"^# TYPE (\w+)", api.get("/metrics").text, re.MULTILINE)
    assert set(re.findall(r"^\| `(prunery_\w+)`", PAGE, re.MULTILINE)) == set(served)
