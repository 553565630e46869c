"""Where the grader is."""

from pathlib import Path


def grader_path() -> Path:
    """The wheel's own grader, or in a checkout the script that builds one."""
    package = Path(__file__).resolve().parent
    carried = package / "native/bin/grader"
    return carried if carried.exists() else package.parents[1] / "grade"
