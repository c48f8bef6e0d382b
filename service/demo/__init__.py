"""`prunery serve --demo`: trains on a bundled table through the public API.

The table is the Palmer penguins, collected by Kristen Gorman and the Palmer Station Antarctica LTER and
published under CC0 by Horst, Hill and Gorman (2020).
"""

import time
from contextlib import suppress
from pathlib import Path

import httpx

from service.client.session import Failed, train_and_print
from service.settings import settings


def _is_ready(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/readyz", trust_env=False).is_success
    return False


def run(url: str) -> None:
    while not _is_ready(url):
        time.sleep(0.1)
    table, key = Path(__file__).with_name("penguins.csv"), next(iter(settings.api_keys), None)
    try:
        train_and_print(url, table, {"target": "species"}, key=key)
    except Failed as failure:
        print(f"The demo failed: {failure}")
    print(f"\nStill serving. The dashboard is at {url}/ and the API reference at {url}/docs", flush=True)
