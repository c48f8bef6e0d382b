"""The wheel holds all that the service needs. `scripts/check-install` tries whole installations."""

import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PACKAGES = ("engine", "service", "migrations")


def test_the_wheel_holds_every_file_of_the_packages(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.iterdir()
    files = (file for package in PACKAGES for file in (ROOT / package).rglob("*") if file.is_file())
    wanted = {file.relative_to(ROOT).as_posix() for file in files if "__pycache__" not in file.parts}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith(PACKAGES)} == wanted


def pins(name):
    lines = (ROOT / name).read_text().splitlines()
    return {Requirement(line).name: line for line in lines if not line.startswith("#")}


def test_the_pins_satisfy_the_declared_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    running, testing = pins("requirements.txt"), pins("requirements-test.txt")
    assert {name: testing[name].split()[0] for name in running} == {
        name: running[name].split()[0] for name in running
    }
    for declared, pinned in (
        (project["dependencies"], running),
        (project["optional-dependencies"]["test"], testing),
    ):
        for requirement in map(Requirement, declared):
            assert pinned[requirement.name].split()[0].partition("==")[2] in requirement.specifier
