import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def pytest_addoption(parser):
    parser.addoption("--grader", default=ROOT / "build/grader", help="the built grader to test")


@pytest.fixture(scope="session")
def grader(request):
    return Path(request.config.getoption("--grader")).resolve()


@pytest.fixture(scope="session")
def site(grader, tmp_path_factory):
    """A folder that holds the package, laid out as its wheel is."""
    folder = tmp_path_factory.mktemp("site")
    package = shutil.copytree(ROOT / "python/cuda_workbook", folder / "cuda_workbook")
    (package / "native/bin").mkdir(parents=True)
    (package / "native/bin/grader").symlink_to(grader)
    sys.path.insert(0, str(folder))
    return folder


@pytest.fixture(autouse=True)
def folder(site, tmp_path, monkeypatch):
    """The notebook's folder, which is the current one, for a user who has no workbook yet."""
    monkeypatch.setenv("PYTHONPATH", str(site))
    for name in ("XDG_DATA_HOME", "IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.setenv("NO_COLOR", "1")
    for name in ("WORKBOOK_COURSE", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    folder = tmp_path / "my $notebooks"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def tiny_course(folder):
    """Makes the notebook's folder a course of two cells, a-double and b-shift."""
    shutil.copytree(ROOT / "grader/tests/student/data/course", folder, dirs_exist_ok=True)
    return folder


@pytest.fixture
def checkout():
    return ROOT
