import signal
import subprocess

import pytest

from tests.harness import DATA, PRUNERY, checked, environment, free_port, until

PENGUINS = DATA / "penguins.csv"


def command(url, file, *arguments):
    return [PRUNERY, "train", file, "--url", url, *arguments]


def train(*arguments, **settings):
    return subprocess.run(command(*arguments), capture_output=True, text=True, env=environment(**settings))


def test_it_prints_the_path_the_variants_and_the_chosen_tree(server, api):
    done = train(server.url, PENGUINS, "--target", "species")
    assert (done.returncode, done.stderr) == (0, "")
    path = f"/v1/models/{done.stdout.split('/')[-1].strip()}"
    model, tree = checked(api.get(path)), api.get(f"{path}/export").text
    parts = ["penguins.csv: 344 rows", "Pruning path", "Variants", model["chosen"]["reason"], tree]
    places = [done.stdout.index(part) for part in parts]
    assert places == sorted(places)
    assert all(f"\n{variant['name']} " in done.stdout for variant in model["variants"])


def test_options_reach_the_upload_and_the_job(server, api, tmp_path):
    (file := tmp_path / "[red]t.csv").write_text("x,z,[b]y\n" + "1,1,a\n2,-9,b\n" * 10)
    options = ["--read", "na=-9", "--exclude", "x", "--option", "folds=0", "--option", "algorithm=id3"]
    printed = train(server.url, file, "--target", "[b]y", *options).stdout
    model = checked(api.get(f"/v1/models/{printed.split('/')[-1].strip()}"))
    assert [model["params"][name] for name in ("features", "folds", "algorithm")] == [["z"], 0, "id3"]
    assert checked(api.get(f"/v1/datasets/{model['dataset_id']}"))["columns"][1]["missing"] == 10
    assert printed.startswith("[red]t.csv")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--target", "specis"], "'specis'"), (["--target", "species", "--option", "folds"], "NAME=VALUE")],
)
def test_a_mistake_gets_its_cause_and_no_traceback(server, arguments, cause):
    done = train(server.url, PENGUINS, *arguments)
    assert done.returncode != 0
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_it_says_how_to_start_the_service():
    done = train(f"http://127.0.0.1:{free_port()}", PENGUINS, "--target", "species")
    assert done.returncode == 1
    assert "Start `prunery serve`" in done.stderr


def test_it_needs_the_key_and_an_interrupt_cancels_its_job(start_server):
    server = start_server("--no-worker", api_keys="secret")
    assert "PRUNERY_API_KEY" in train(server.url, PENGUINS, "--target", "species").stderr
    arguments = command(server.url, PENGUINS, "--target", "species")
    with subprocess.Popen(
        arguments, env=environment(api_key="secret"), stderr=subprocess.PIPE, text=True
    ) as client:
        until(lambda: any("/v1/jobs/" in line["path"] for line in server.logs("Request")), 60)
        client.send_signal(signal.SIGINT)
        assert client.communicate()[1] == "The job was cancelled.\n"
    assert [job["status"] for job in checked(server.api.get("/v1/jobs"))["items"]] == ["cancelled"]
