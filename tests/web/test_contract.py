"""Generated requests, valid and not, get no 500 and no reply that breaks the OpenAPI document."""

import json
import os
import subprocess
from pathlib import Path

from tests.harness import DATA, PRUNERY, checked, environment

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
EXAMPLES = os.environ.get("CONTRACT_EXAMPLES", "10")  # for each route; raise it for a deeper search


def test_schemathesis_finds_nothing(start_server, database_url, tmp_path):
    server = start_server(database_url=database_url, job_timeout=5)
    model = server.api.train(DATA / "penguins.csv", "species")
    checked(server.api.put("/v1/aliases/live", json={"model_id": model["id"]}))
    real = {"jobs": model["job_id"], "name": "live", "version": "1", "target": "species"}
    real["features"] = [feature["name"] for feature in model["features"]]
    real |= dict.fromkeys(("datasets", "dataset_id"), model["dataset_id"])
    real |= dict.fromkeys(("models", "model", "model_id"), model["id"])
    hooks = {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("real_ids.py")), "REAL_IDS": json.dumps(real)}
    command = [PRUNERY.with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--seed=1"]
    options = [
        f"--checks={','.join(CHECKS)}",
        f"--max-examples={EXAMPLES}",
        "--phases=examples,coverage,fuzzing",
    ]
    result = subprocess.run(
        command + options, cwd=tmp_path, env=environment() | hooks, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert [line for line in server.logs() if line["level"] == "ERROR"] == []
