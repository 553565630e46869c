"""The command `grader`, and `python -m cuda_workbook`."""

import os
import shutil
import signal
import sys
from typing import NoReturn

from cuda_workbook.installation import grader_path


def name_to_type() -> str:
    """What the grader calls itself in the commands that it suggests."""
    script = sys.argv[0]
    if script.endswith("__main__.py"):
        return str(grader_path())
    name = os.path.basename(script)
    return name if shutil.which(name) == script else script


def main() -> NoReturn:
    # Python ignores these, and so would the grader and every program that it runs.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(grader_path(), [name_to_type(), *sys.argv[1:]])


if __name__ == "__main__":
    main()
