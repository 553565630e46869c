"""Classroom 50 runs this in the student's checkout. The grader writes ./result.json."""

import subprocess
import sys
from pathlib import Path


def main() -> int:
    return subprocess.call(["bash", str(Path(__file__).resolve().parent / "run")])


if __name__ == "__main__":
    sys.exit(main())
