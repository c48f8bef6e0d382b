"""How soon the dashboard shows a model with a very long path: `python -m benchmarks.dashboard`."""

import shutil
import statistics

import numpy as np
import polars as pl
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import print_table, seconds, service

ROWS, SLIDES = 75_000, 20


def _slide(page: Page, share: float) -> float:
    """Seconds from a move of the slider until the tree is redrawn."""
    measure = """share => new Promise((done) => {
        const [slider, start] = [document.querySelector("[type=range]"), performance.now()];
        const drawn = new MutationObserver(() => (drawn.disconnect(), done(performance.now() - start)));
        drawn.observe(document.querySelector(".canvas"), { childList: true });
        slider.value = share * slider.max;
        slider.dispatchEvent(new Event("input"));
    })"""
    return float(page.evaluate(measure, share)) / 1000


def run() -> None:
    x = np.random.default_rng(0).normal(size=(3, ROWS))
    table = pl.DataFrame({"a": x[0], "b": x[1], "y": x[0] * x[1] + x[2] / 10})
    with service() as server, sync_playwright() as playwright:
        model = server.api.train(table, "y", min_samples_leaf=1, choose="full")
        steps = server.api.get(f"/v1/models/{model['id']}/path?max_steps=2").json()["steps"][-1]["step"] + 1
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def open_model() -> None:
            page.goto(f"{server.url}/#/models/{model['id']}")
            page.wait_for_selector(".node")

        opening = seconds(open_model, repeats=1)
        shares = np.linspace(0.2, 0.9, SLIDES).reshape(2, -1).T.ravel()  # far apart, so each is another tree
        sliding = statistics.median(_slide(page, share) for share in shares.tolist())
    rows = [("Open the unpruned tree, nothing cached", opening), ("Redraw on sliding, median", sliding)]
    print_table(f"The dashboard, with a path of {steps:,} steps", ("Work", "Seconds"), rows)


if __name__ == "__main__":
    run()
