"""Installs outside the checkout. The libraries are this environment's, so nothing is downloaded."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = Path(__file__).parents[1]
LIBRARIES = sysconfig.get_path("purelib")
LIGHT = [line for line in (PROJECT / "requirements-predict.txt").read_text().splitlines() if line[0] != "#"]
OFFLINE = "--quiet", "--no-deps", "--no-index", "--no-build-isolation"


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def succeed(*command):
    process = run(*command)
    assert process.returncode == 0, process.stderr


def adagate(site, libraries, *arguments):
    """-S keeps Python from its own site-packages, and so from the editable install."""
    environment = os.environ | {"PYTHONPATH": f"{site}{os.pathsep}{libraries}"}
    return run(sys.executable, "-S", site / "bin" / "adagate", *arguments, env=environment, cwd=site.parent)


def needed(requirements):
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield metadata.distribution(requirement.name)
            yield from needed(metadata.requires(requirement.name) or [])


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folder of an install from a wheel, and of one from a git URL."""
    folder = tmp_path_factory.mktemp("installs")
    source = folder / "source"
    shutil.copytree(PROJECT / "src", source / "src")
    for name in "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(PROJECT / name, source)
    git = "git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"
    for step in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Everything"]:
        succeed(*git, *step)

    pip = sys.executable, "-m", "pip"
    succeed(*pip, "wheel", *OFFLINE, "--wheel-dir", folder, source)
    for name, package in ("wheel", *folder.glob("*.whl")), ("git", f"git+{source.as_uri()}"):
        succeed(*pip, "install", *OFFLINE, "--no-compile", "--target", folder / name, package)
    return {name: folder / name for name in ("wheel", "git")}


@pytest.fixture(scope="module")
def light_libraries(tmp_path_factory):
    """Links to the packages that requirements-predict.txt brings, and to no others."""
    folder = tmp_path_factory.mktemp("light")
    for name in {file.parts[0] for package in needed(LIGHT) for file in package.files} - {
        "..",
        "__pycache__",
    }:
        (folder / name).symlink_to(Path(LIBRARIES, name))
    return folder


def test_each_install_trains_and_predicts(installed, sample_file, train_flags):
    data, flags = sample_file(), train_flags()

    def check(site):
        training = adagate(site, LIBRARIES, "train", data, "-o", f"{site.name}.adagate", *flags)
        assert training.returncode == 0, training.stderr
        assert "Warning" not in training.stderr
        assert '"food","food"' in adagate(site, LIBRARIES, "predict", f"{site.name}.adagate", data).stdout

    with ThreadPoolExecutor() as pool:
        list(pool.map(check, installed.values()))


def test_the_wheel_holds_every_source_file(installed):
    def files(package):
        return {path.relative_to(package) for path in package.rglob("*.*") if path.suffix != ".pyc"}

    assert files(installed["wheel"] / "adagate") == files(PROJECT / "src" / "adagate")


def test_the_light_install_predicts_evaluates_and_describes(installed, light_libraries, trained, sample_file):
    for command, data in ("predict", [sample_file()]), ("evaluate", [sample_file()]), ("info", []):
        process = adagate(installed["wheel"], light_libraries, command, trained(), *data)
        assert (process.returncode, process.stderr) == (0, "")
        assert "weather" in process.stdout


def test_the_light_install_says_why_it_cannot_train(installed, light_libraries, sample_file):
    process = adagate(installed["wheel"], light_libraries, "train", sample_file(), "-o", "never.adagate")
    assert process.returncode == 1
    assert "Traceback" not in process.stderr
    assert "without --no-deps" in process.stderr


def test_the_light_requirements_are_among_the_full_ones():
    assert set(LIGHT) < set(
        tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    )
