"""The servers that `benchmarks.serving` compares us with. It runs in their own virtual environment.

python servers.py onnx|mlserver FOLDER PORT...
"""

import json
import os
import sys
from pathlib import Path

import joblib
import numpy as np
from sklearn.tree import DecisionTreeClassifier


def fit(folder: Path) -> DecisionTreeClassifier:
    data = np.load(folder / "table.npz")
    return DecisionTreeClassifier(max_leaf_nodes=int(data["leaves"]), random_state=0).fit(
        data["x"], data["y"]
    )


def onnx(folder: Path, port: int) -> None:
    """FastAPI as its tutorial has it, with a pydantic model for a row, in front of onnxruntime."""
    import onnxruntime
    import uvicorn
    from fastapi import FastAPI
    from pydantic import create_model
    from skl2onnx import to_onnx

    onnxruntime.disable_telemetry_events()
    tree, options = fit(folder), onnxruntime.SessionOptions()
    names = [f"x{column}" for column in range(tree.n_features_in_)]
    graph = to_onnx(tree, np.zeros((1, len(names)), np.float32), options={"zipmap": False})
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options, ["CPUExecutionProvider"])
    row = create_model("Row", **dict.fromkeys(names, (float, ...)))
    request_type, app = create_model("Request", rows=(list[row], ...)), FastAPI()

    @app.post("/predict")
    async def predict(request: request_type):
        x = np.array([[getattr(each, name) for name in names] for each in request.rows], np.float32)
        labels, shares = session.run(None, {"X": x})
        return {"predictions": labels.tolist(), "probabilities": shares.tolist()}

    uvicorn.run(app, host="127.0.0.1", port=port, access_log=False, log_level="warning")


def mlserver(folder: Path, port: int, grpc_port: int, metrics_port: int) -> None:
    """Its scikit-learn runtime, in one process."""
    joblib.dump(fit(folder), folder / "model.joblib")
    model = {
        "name": "tree",
        "implementation": "mlserver_sklearn.SKLearnModel",
        "parameters": {"uri": "model.joblib"},
    }
    ports = {"http_port": port, "grpc_port": grpc_port, "metrics_port": metrics_port}
    settings = {"host": "127.0.0.1", "parallel_workers": 0, "debug": False, **ports}
    (folder / "model-settings.json").write_text(json.dumps(model))
    (folder / "settings.json").write_text(json.dumps(settings))
    os.execl(Path(sys.executable).with_name("mlserver"), "mlserver", "start", folder)


if __name__ == "__main__":
    {"onnx": onnx, "mlserver": mlserver}[sys.argv[1]](Path(sys.argv[2]), *map(int, sys.argv[3:]))
