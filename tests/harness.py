"""Runs the real `prunery` command, and a private PostgreSQL, for tests and benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import psycopg

DATA = Path(__file__).with_name("data")
PRUNERY = Path(sys.executable).with_name("prunery")
PATIENCE = 300  # seconds; the first start on a machine compiles the kernels


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, seconds=PATIENCE, every=0.02):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(every)
    return value


def has_ended(process):
    """Of a psutil process, whether or not anyone has collected its status."""
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def environment(**settings):
    """Ours, with only these settings: `api_keys="k"` becomes PRUNERY_API_KEYS."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("PRUNERY_") or k == "PRUNERY_CACHE_DIR"}
    return kept | {f"PRUNERY_{name.upper()}": str(value) for name, value in settings.items()}


def checked(reply):
    """The JSON of a reply that must be a success."""
    assert reply.is_success, f"{reply.status_code} {reply.text}"
    return reply.json()


class Api(httpx.Client):
    """An httpx client with shortcuts for the steps that a test is not about."""

    def __init__(self, url, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE + 30, trust_env=False)

    def upload(self, table, **params):
        """The dataset made of bytes, text, a file, its path or a polars frame."""
        if isinstance(table, Path):
            table = table.read_bytes()
        elif hasattr(table, "write_csv"):
            table = table.write_csv()
        return checked(self.post("/v1/datasets", content=table, params=params))

    def submit(self, table, target, wait=0, **options):
        """The job. `table` is a dataset, or anything that `upload` takes."""
        dataset = table if isinstance(table, dict) else self.upload(table)
        request = {"dataset_id": dataset["id"], "target": target, **options}
        return checked(self.post("/v1/jobs", json=request, params={"wait": wait}))

    def job(self, job, wait=0):
        return checked(self.get(f"/v1/jobs/{job['id']}", params={"wait": wait}))

    def train(self, table, target, **options):
        """The model of a job that must succeed."""
        job = self.submit(table, target, wait=PATIENCE, **options)
        assert job["status"] == "succeeded", job
        return checked(self.get(f"/v1/models/{job['model_id']}"))

    def predict(self, model, rows, **params):
        """`model` is a model, its id or an alias."""
        name = model["id"] if isinstance(model, dict) else model
        return checked(self.post(f"/v1/models/{name}/predict", json={"rows": rows}, params=params))


class Command:
    """A `prunery` process. Its output, its temporary files and, by default, its database are in `folder`."""

    def __init__(self, folder, *arguments, **settings):
        self.output = Path(folder, f"{arguments[0]}-{secrets.token_hex(4)}.log")
        self.temporary = Path(tempfile.mkdtemp(prefix="tmp-", dir=folder))
        with self.output.open("w") as output:
            self.process = subprocess.Popen(
                [PRUNERY, *map(str, arguments)],
                cwd=folder,
                env=environment(**settings) | {"TMPDIR": str(self.temporary)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    def logs(self, message=""):
        """The structured log lines whose message starts so."""
        lines = self.output.read_text().splitlines(keepends=True)
        records = (json.loads(line) for line in lines if line.startswith('{"time"') and line.endswith("}\n"))
        return [record for record in records if record["message"].startswith(message)]

    def until(self, condition):
        """Like `until`, but fails at once, with the output, if the process ends."""

        def check():
            assert self.process.poll() is None, self.output.read_text()
            return condition()

        return until(check)

    def family(self):
        """This process and all below it."""
        process = psutil.Process(self.process.pid)
        return [process, *process.children(recursive=True)]

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.kill()

    def kill(self):
        if self.process.poll() is None:
            for process in self.family():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class Server(Command):
    """`with Server(folder, "--processes", 2, api_keys="k") as server`. By then its worker is ready too."""

    def __init__(self, folder, *arguments, port=None, **settings):
        self.port = port or free_port()
        super().__init__(folder, "serve", "--port", self.port, *arguments, **settings)
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = Api(self.url, settings.get("api_keys", "").split(",")[0])
        self._workers = 0 if "--no-worker" in arguments else 1

    def workers(self):
        """How many are alive, or -1 while the service is not ready."""
        with suppress(httpx.TransportError):
            return self.api.get("/readyz").json().get("workers", -1)
        return -1

    def worker_family(self):
        """The server's own worker, then its training processes."""
        [worker] = [process for process in self.family() if "service.worker.start" in process.cmdline()]
        return [worker, *worker.children()]

    def __enter__(self):
        try:
            self.until(lambda: self.workers() >= self._workers)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.api.close()
        self.kill()


class Postgres:
    """A private cluster on a free port, made with this machine's PostgreSQL programs."""

    @staticmethod
    def programs():
        """Their folder, or None. Debian keeps them off the PATH."""
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        return initdb and Path(initdb).resolve().parent

    def __enter__(self):
        self._folder, self._port = Path(tempfile.mkdtemp(prefix="prunery-postgres-")), free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb", "--username=prunery", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_):
        with suppress(subprocess.CalledProcessError):
            self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self.programs() / program, "-D", self._folder, *arguments]
        subprocess.run(command, user=self._user, cwd="/", check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self._run("pg_ctl", "start", "-l", self._folder / "log", "-o", f"-p {self._port} -h 127.0.0.1 -k ''")

    def stop(self):
        """As abruptly as a crash."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        """Its URL."""
        url, name = f"postgresql://prunery@127.0.0.1:{self._port}", f"test_{secrets.token_hex(4)}"
        with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{url}/{name}"
