"""The magics, in an IPython shell of this process."""

import html
import json
import re
import shutil
from dataclasses import dataclass

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

RIGHT = """\
__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
"""
UNGUARDED = RIGHT.replace("if (i < n) ", "") + "// </iframe><script>alert(1)</script> & {n} $n\n"


@dataclass
class Shown:
    text: str
    pages: list
    error: object


@pytest.fixture
def run():
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "cuda_workbook")

    def run_cell(source):
        with capture_output() as output:
            result = shell.run_cell(source)
        assert "Traceback" not in output.stdout + output.stderr
        pages = [each.data["text/html"] for each in output.outputs]
        return Shown(output.stdout, pages, result.error_in_exec)

    return run_cell


def status(run, cell):
    cells = json.loads(run("%grader list --json -").text)["cells"]
    return next(each["status"] for each in cells if each["id"] == cell)


def test_a_finding_has_the_cells_own_line_and_an_open_page(run, tiny_course):
    shown = run("\n%%check a\n" + UNGUARDED)
    assert "exercises/a-double.cu:5: out-of-bounds" in shown.text
    assert "Repeat: %grader check a --case" in shown.text
    assert "Stuck?  %grader hint a-double" in shown.text
    (frame,) = shown.pages
    assert frame.startswith("<details open>")
    assert "<script" not in frame
    page = html.unescape(re.search(r'sandbox="allow-scripts" .* srcdoc="([^"]*)"', frame)[1])
    assert "alert(1)" in page
    assert "<script>alert" not in page
    assert (tiny_course / "exercises/a-double.cu").read_text() == "\n\n" + UNGUARDED
    assert status(run, "a-double") == "failing"


def test_work_on_disk_is_left_alone_until_it_is_reset(run, tiny_course):
    exercise = tiny_course / "exercises/a-double.cu"
    exercise.parent.mkdir()
    work = (tiny_course / "cells/a-double/stub.cu").read_text() + "// Only a note.\n"
    exercise.write_text(work)
    shown = run("%%check a --no-page\n" + RIGHT)
    assert "edited elsewhere" in shown.text
    assert "PASS" in shown.text
    assert shown.pages == []
    assert exercise.read_text() == work
    assert status(run, "a-double") != "passed"

    run("%grader reset a")
    assert "edited elsewhere" not in run("%%check a --no-page\n" + RIGHT).text
    assert status(run, "a-double") == "passed"
    assert [file.read_text() for file in tiny_course.glob(".workbook/backups/*")] == [work]

    # The notebook's own earlier answer is not other work.
    assert "NOT STARTED" in run("%%check a\n" + work).text
    assert exercise.read_text() == "\n" + work


def test_outside_a_course_progress_is_kept_elsewhere(run, folder):
    assert "Hint 1 of" in run("%grader hint b").text
    assert "Hint 2 of" in run("%grader hint b").text
    assert list(folder.iterdir()) == []


def test_options_name_files_from_the_notebooks_folder(run, tiny_course, monkeypatch):
    (tiny_course / "below").mkdir()
    monkeypatch.chdir(tiny_course / "below")
    run("%%check a --case exact --no-page --json=r.json --junit r.xml\n" + RIGHT)
    report = json.loads((tiny_course / "below/r.json").read_text())
    assert [case["name"] for case in report["cells"][0]["cases"]] == ["exact"]
    assert "<testsuite" in (tiny_course / "below/r.xml").read_text()


def test_each_file_of_an_answer_has_a_cell(run, folder, checkout):
    shutil.copytree(checkout / "examples/cells", folder / "cells")
    stub = (folder / "cells/pooling/stub/pooling.cuh").read_text()
    shown = run("%%check pooling/pooling.cuh --no-page\n" + stub + "int broken = ;\n")
    assert f"pooling.cuh({stub.count(chr(10)) + 2}): error" in shown.text
    assert "pooling/count.cu" in str(run("%%check pooling/../x.cu\nint x;").error)


def test_a_program_gets_flags_arguments_input_and_the_notebooks_headers(run, folder):
    (folder / "own.h").write_text("#define OWN 7\n")
    shown = run("""\
%%cuda -O2 -DN={2 + 2} --input '5 6' -- 'two words' --no-page
#include <cstdio>
#include "own.h"
__global__ void fill(int* x) { x[threadIdx.x] = 1; }
int main(int, char** argv) {
  int a = 0, b = 0, *x;
  if (scanf("%d %d", &a, &b) != 2) return 9;
  printf("<b>%d %d %d %s %s</b>\\xff\\n", N, OWN, a * b, argv[1], argv[2]);
  cudaMalloc(&x, N * sizeof(int));
  fill<<<1, N + 1>>>(x);
  cudaDeviceSynchronize();
}
""")
    assert "<b>4 7 30 two words --no-page</b>\ufffd\n" in shown.text
    assert re.search(r"(?<!/)cell\.cu:4: out-of-bounds", shown.text)
    assert len(shown.pages) == 1
    assert [file.name for file in folder.iterdir()] == ["own.h"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%%check", "name the exercise first"),
        ("%%check a-dubble", 'there is no cell "a-dubble"'),
        ("%%check a --profil", "did you mean --profile?"),
        ("%%check a --case", "--case"),
        ("%%check a --html", "--html needs a value"),
        ("%%check a --case 'open", "No closing quotation"),
        ("%%check a --solutions", "grades the code below it"),
        ("%%check a --course nowhere", "nowhere is not a course"),
        ("%%cuda --stdin absent.txt", "absent.txt"),
        ("%%cuda --sampel", "did you mean --sample?"),
        ("%grader watch #", "needs a terminal"),
    ],
)
def test_a_mistake_gets_a_plain_message(run, tiny_course, line, message):
    shown = run(line + ("\nint x;" if line.startswith("%%") else ""))
    assert message in shown.text
    assert shown.pages == []
