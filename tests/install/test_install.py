"""Install as a user does, into a fresh environment, and work outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from studies import findings, published, scoring_study

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
QUARTO = shutil.which("quarto", path=Path(sys.prefix, "bin")) or shutil.which("quarto")
# Root ignores a folder's permissions unless it gives up this capability.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
BUNDLED = ("Snakefile", "study.yaml", "workflow", "reports", "data")


def call(*command, ok=True, **variables):
    outside = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, capture_output=True, text=True, env=outside | variables)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


def oldest_python():
    for program in filter(Path.exists, (Path(part, "python3.11") for part in os.get_exec_path())):
        if not subprocess.run([program, "--version"], capture_output=True).returncode:
            return program
    return sys.executable


def install(venv, *arguments):
    pinned = ["--constraint", ROOT / "constraints.txt"]
    call(venv / "bin" / "pip", "install", "--quiet", "--no-compile", *pinned, *arguments)


def matchpaper(venv, *arguments, ok=True, quarto=True):
    """Run the installed command with its package read-only, and check that it stays as it was."""
    [package] = venv.glob("lib/*/site-packages/matchpaper")
    path = [part for part in os.get_exec_path() if not Path(part, "quarto").exists()]
    path += [str(Path(QUARTO).parent)] if quarto else []
    variables = {"PATH": os.pathsep.join(path), "XDG_CACHE_HOME": str(venv / "cache")}
    before = {file: file.stat().st_mtime_ns for file in package.rglob("*")}
    call("chmod", "-R", "a-w", package)
    try:
        done = call(*AS_A_USER, venv / "bin" / "matchpaper", *arguments, ok=ok, **variables)
    finally:
        call("chmod", "-R", "u+w", package)
    assert {file: file.stat().st_mtime_ns for file in package.rglob("*")} == before
    return done


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    call(oldest_python(), "-m", "venv", folder)
    return folder


@pytest.fixture(scope="module")
def wheel(venv):
    """A wheel built from the sdist, so that whatever either one lacks is missed."""
    install(venv, "build")
    call(venv / "bin" / "python", "-m", "build", "--outdir", venv / "dist", ROOT)
    [built] = (venv / "dist").glob("*.whl")
    return built


@pytest.fixture
def empty(venv):
    """The environment without matchpaper. Its dependencies stay, which saves a minute."""
    call(venv / "bin" / "pip", "uninstall", "--yes", "matchpaper")
    return venv


def test_the_wheel_carries_every_module_and_resource(wheel):
    def tracked(*paths):
        return call("git", "-C", ROOT, "ls-files", *paths).stdout.splitlines()

    needed = {name.removeprefix("src/") for name in tracked("src")}
    needed |= {f"matchpaper/bundled/{name}" for name in tracked(*BUNDLED)}
    assert needed - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_the_wheel_builds_the_demo_site(empty, wheel, tmp_path):
    install(empty, wheel)
    matchpaper(empty, "init", tmp_path)
    said = matchpaper(empty, "build", tmp_path).stdout

    papers = [line.partition(":")[0] for line in said.splitlines() if line.endswith("up to date")]
    site = tmp_path / "results" / "site"
    assert {"demo/scoring", "demo/in-running", "demo-soccer/contribution"} <= set(papers)
    assert len(list(site.rglob("*.pdf"))) == len(papers)
    assert all(paper in (site / "index.html").read_text("utf-8") for paper in papers)
    assert list((empty / "cache" / "numba").rglob("*.nbc"))

    # The first build compiled every kernel, and this one loads them.
    first = published(tmp_path)
    shutil.rmtree(tmp_path / "results")
    matchpaper(empty, "build", tmp_path)
    assert [name for name, content in published(tmp_path).items() if content != first[name]] == []


def test_a_git_install_works_without_quarto_and_then_with_it(empty, tmp_path):
    install(empty, f"git+{ROOT.as_uri()}")
    matchpaper(empty, "init", tmp_path)
    scoring_study(tmp_path)

    refusal = matchpaper(empty, "build", tmp_path, ok=False, quarto=False).stderr
    assert "quarto.org" in refusal
    assert "--no-render" in refusal
    assert not (tmp_path / "results").exists()

    matchpaper(empty, "build", tmp_path, "--no-render", quarto=False)
    assert findings(tmp_path)

    assert "Ran 1 step " in matchpaper(empty, "build", tmp_path).stdout
    assert len(list((tmp_path / "results" / "site").rglob("*.pdf"))) == 1
