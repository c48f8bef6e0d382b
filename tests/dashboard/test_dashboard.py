import json
import re
import subprocess

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

from tests.harness import DATA, checked, environment


@pytest.fixture(scope="module")
def credit(api):
    return api.train(DATA / "credit-g.csv", "class")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_model(page, model, query=""):
    page.goto(f"/#/models/{model['id']}{query}")
    expect(page.locator(".node").first).to_be_visible()


def shows(page, subtree):
    expect(page.locator("section.tree")).to_have_attribute("data-subtree", subtree)


def upload(page, name, text):
    page.goto("/")
    page.locator("[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    )


def train(page, target):
    page.get_by_label("Column to predict").select_option(label=target)
    button(page, "Train").click()


def take_refusals(console, status):
    """Browsers log every refused request."""
    console[:] = [line for line in console if f"status of {status}" not in line]


def test_from_a_dropped_file_to_a_prediction(page, server):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto("/")
    drag = (
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'p.csv')); return data }"
    )
    data = page.evaluate_handle(drag, (DATA / "penguins.csv").read_text())
    page.get_by_text("Drop a table here").dispatch_event("drop", {"dataTransfer": data})
    expect(page.get_by_role("row", name="island")).to_contain_text("Category")
    train(page, "species")
    page.get_by_role("tab", name="Predict").click()
    page.get_by_label("flipper_length_mm").and_(page.locator("input")).fill("230")
    button(page, "Predict").click()
    expect(page.locator("output")).to_have_text("Gentoo")

    called = subprocess.run(
        ["sh", "-c", page.locator("pre").inner_text()], capture_output=True, env=environment()
    )
    reply = json.loads(called.stdout)
    assert reply["predictions"] == ["Gentoo"]
    expect(page.locator(".lit.leaf")).to_have_attribute("data-id", str(reply["leaf_ids"][0]))
    expect(page.locator(".node").first).to_have_class(re.compile("lit"))
    assert all(url.startswith(server.url) for url in requests)


def test_sliding_serving_and_going_back_by_address(page, api):
    model = api.train(DATA / "penguins.csv", "species")
    steps = checked(api.get(f"/v1/models/{model['id']}/path"))["steps"]
    open_model(page, model)
    expect(page.locator("g.variant")).to_have_count(len(model["variants"]))
    plot = page.locator(".plot")
    plot.click(position={"x": 10, "y": 80})
    shows(page, f"step:{steps[-1]['step']}")
    page.get_by_role("slider").press("ArrowRight")
    shows(page, second := f"step:{steps[-2]['step']}")
    expect(page.locator(".node.leaf")).to_have_count(steps[-2]["leaves"])

    expect(page).to_have_url(re.compile(f"subtree=step%3A{steps[-2]['step']}$"))
    page.reload()
    shows(page, second)
    button(page, "Serve this tree").press("Enter")
    expect(button(page, "Being served")).to_be_visible()
    assert checked(api.get(f"/v1/models/{model['id']}"))["chosen"]["subtree"] == second

    page.get_by_role("slider").drag_to(plot, target_position={"x": plot.bounding_box()["width"] - 2, "y": 80})
    shows(page, "step:0")


def test_an_alias_is_set_and_rolled_back(page, api, credit):
    for subtree in ("ccp_1se", "pep"):
        open_model(page, credit, f"?subtree={subtree}")
        shows(page, subtree)
        button(page, "Alias").click()
        page.get_by_role("dialog").get_by_label("Alias", exact=True).fill("from-the-page")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("link", name="from-the-page").click()
    button(page, "Roll back to version 1").click()
    expect(page.get_by_role("row", name="Serving")).to_contain_text("ccp_1se")
    assert checked(api.get("/v1/aliases/from-the-page"))["subtree"] == "ccp_1se"


def test_the_export_is_of_the_tree_on_show(page, api, credit):
    open_model(page, credit)
    page.locator(".variants").get_by_role("button", name="ebp").click()
    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="SQL expression").click()
    expected = api.get(f"/v1/models/{credit['id']}/export", params={"format": "sql", "subtree": "ebp"}).text
    assert download.value.suggested_filename == f"{credit['id']}.sql"
    assert download.value.path().read_text() == expected


def test_a_large_tree_folds_and_zooms_by_keyboard(page, credit):
    open_model(page, credit, "?subtree=full")
    nodes, picture = page.locator(".node"), page.locator(".canvas > svg")
    before, width = nodes.count(), picture.bounding_box()["width"]
    page.locator(".node.folded").first.press("Enter")
    expect(nodes).to_have_count(before + 2)
    page.keyboard.press("Enter")
    expect(nodes).to_have_count(before)
    button(page, "Zoom in").press("Enter")
    assert picture.bounding_box()["width"] == pytest.approx(1.3 * width, rel=0.01)
    page.get_by_role("tab", name="Variants").press("ArrowRight")
    page.locator(".rules button").last.press("Enter")
    expect(page.locator(".lit.leaf")).to_be_in_viewport()


def test_markup_stays_text_under_a_strict_policy(page, api):
    name, target, level = "<img src=x onerror=alert(1)>", "<b>y</b>", "<script>'$(id)</script>"
    upload(page, "<i>t.csv", f"{name},{target}\n" + f"{level},<u>a\n<hr>,<u>b\n" * 20)
    expect(page.get_by_role("heading", name="<i>t.csv")).to_be_visible()
    expect(page.get_by_role("row", name=name)).to_contain_text(level)
    train(page, target)
    expect(page.locator(".canvas")).to_contain_text(level)
    page.get_by_role("tab", name="Rules").click()
    expect(page.locator(".rules")).to_contain_text(f"{name} = {level}")
    page.get_by_role("tab", name="Predict").click()
    page.get_by_role("tabpanel").get_by_label(name).fill(level)
    button(page, "Predict").click()
    expect(page.locator("output")).to_have_text("<u>a")
    expect(page.locator("main :is(img, b, i, u, hr, script)")).to_have_count(0)
    called = subprocess.run(["sh", "-c", page.locator("pre").inner_text()], capture_output=True)
    assert json.loads(called.stdout)["warnings"] == []  # the shell passed the level on unchanged
    policy = api.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


def test_refusals_are_in_plain_words_and_options_settle_them(page, api, console):
    upload(page, "t.csv", "day,y\n" + "01/02/2024,a\n03/04/2024,b\n" * 20)
    expect(page.get_by_role("alert")).to_contain_text("date_format")
    page.get_by_label("Date format").fill("%d/%m/%Y")
    button(page, "Try again").click()
    page.get_by_text("More options").click()
    page.get_by_label("Max leaves").fill("2")
    button(page, "Add a cost").click()
    for label, text in (("When it is", "c"), ("and the tree says", "a"), ("the cost is", "5")):
        page.get_by_label(label).fill(text)
    train(page, "y")
    expect(page.get_by_role("alert")).to_contain_text("'c' is no class")
    page.get_by_label("When it is").fill("b")
    train(page, "y")
    expect(page.locator(".node").first).to_be_visible()
    params = checked(api.get(f"/v1/models/{page.url.split('/')[-1]}"))["params"]
    assert (params["max_leaves"], params["costs"]["b"]["a"]) == (2, 5)
    take_refusals(console, 422)


def test_a_failed_job_says_why(page, api):
    job = api.submit(DATA / "credit-g.csv", "class", pruning=["pep"], choose="pep", max_leaves=2, folds=0)
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.get_by_role("alert")).to_have_text(api.job(job, wait=60)["error"]["detail"])


def test_a_key_is_asked_for_and_a_job_is_cancelled(page, start_server, console):
    server = start_server("--no-worker", api_keys="secret")
    job = server.api.submit(DATA / "weather.csv", "play")
    page.goto(f"{server.url}/#/jobs")
    for key, reason in (("wrong", "needs a key"), ("secret", "did not accept")):
        expect(page.get_by_role("dialog")).to_contain_text(reason)
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    button(page, "Cancel").click()
    expect(page.get_by_role("cell", name="Cancelled")).to_be_visible()
    assert server.api.job(job)["status"] == "cancelled"
    take_refusals(console, 401)


def test_no_page_is_wider_than_a_phone(page, api, credit):
    api.put("/v1/aliases/on-a-phone", json={"model_id": credit["id"]})
    page.set_viewport_size({"width": 360, "height": 740})
    ones = [
        f"datasets/{credit['dataset_id']}",
        f"jobs/{credit['job_id']}",
        "models/on-a-phone",
        "aliases/on-a-phone",
    ]
    for address in ("", "datasets", "jobs", "models", "aliases", *ones):
        page.goto("about:blank")
        page.goto(f"/#/{address}")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address


def test_a_path_of_50_000_steps_opens_from_little_data(page, api):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2, 75_000))
    table = pl.DataFrame({"a": x[0], "b": x[1], "y": x[0] * x[1] + rng.normal(size=75_000) * 0.1})
    model = api.train(table, "y", folds=0, min_samples_leaf=1, pruning=[{"method": "ccp_alpha", "alpha": 0}])
    assert (
        checked(api.get(f"/v1/models/{model['id']}/path", params={"max_steps": 2}))["steps"][-1]["step"]
        > 50_000
    )
    open_model(page, model)
    loaded = "performance.getEntriesByType('resource').reduce((sum, each) => sum + each.decodedBodySize, 0)"
    assert page.evaluate(loaded) < 300_000
    assert page.locator("main *").count() < 1000


def test_a_read_key_sees_the_served_tree_and_no_other(page, start_server, console):
    server = start_server(api_keys="full", read_keys="read")
    model = server.api.train(DATA / "penguins.csv", "species")
    page.goto(f"{server.url}/#/models/{model['id']}")
    page.get_by_label("API key").fill("read")
    page.keyboard.press("Enter")
    shows(page, model["chosen"]["subtree"])
    page.get_by_role("tab", name="Predict").click()
    button(page, "Predict").click()
    expect(page.locator("pre")).to_contain_text("Bearer $PRUNERY_API_KEY")
    page.get_by_role("slider").press("End")
    expect(page.locator(".canvas")).to_contain_text("A read key cannot")
    take_refusals(console, 401)
    take_refusals(console, 403)
