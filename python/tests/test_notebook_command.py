"""`grader notebook`, read back with Jupyter's own library."""

import base64
import shutil
import subprocess

import nbformat
import pytest


@pytest.fixture
def notebook(grader):
    def write(*words):
        return subprocess.run([grader, "notebook", *words], capture_output=True, text=True)

    return write


def sources(path, kind):
    read = nbformat.read(path, as_version=nbformat.NO_CONVERT)
    nbformat.validate(read)
    return [cell.source for cell in read.cells if cell.cell_type == kind]


def first_lines(path):
    return [source.partition("\n")[0] for source in sources(path, "code")]


def code_lines(text):
    return [line for line in text.splitlines() if line.strip() and not line.startswith("//")]


def test_the_whole_course_has_every_stub_and_speaks_of_no_files(notebook, checkout):
    assert notebook().returncode == 0
    set_up, *exercises = sources("cuda-workbook.ipynb", "code")
    assert set_up == "%load_ext cuda_workbook"
    stubs = {file.parent.name: file.read_text() for file in checkout.glob("cells/*/stub.cu")}
    for source in exercises:
        magic, _, code = source.partition("\n")
        assert code_lines(code) == code_lines(stubs.pop(magic.removeprefix("%%check ")))
    assert stubs == {}
    text = "\n".join(sources("cuda-workbook.ipynb", "markdown") + exercises)
    assert "./grade" not in text
    assert "exercises/" not in text
    assert "In the code below, compute" in text
    assert "\nThe code below holds" in text
    assert (checkout / "cells/include/tma.cuh").read_text() in text


@pytest.mark.parametrize(
    ("words", "name", "cells"),
    [
        (["1"], "basics", ["a-double", "b-shift"]),
        (["--cell", "a"], "a-double", ["a-double"]),
        (["--cell", "b", "--cell", "a"], "a-tiny-course", ["b-shift", "a-double"]),
        (["--assignment", "second"], "second", ["b-shift"]),
    ],
)
def test_cells_are_chosen(notebook, tiny_course, words, name, cells):
    notebook(*words)
    assert first_lines(f"{name}.ipynb")[1:] == [f"%%check {cell}" for cell in cells]


def test_a_notebook_with_work_is_left_alone(notebook, tiny_course):
    assert [notebook("1").returncode, notebook("1").returncode] == [0, 0]
    file = tiny_course / "basics.ipynb"
    work = file.read_text().replace("int n) {}", "int n) { mine }")
    file.write_text(work)
    refused = notebook("1")
    assert refused.returncode == 2
    assert "left alone" in refused.stderr
    assert file.read_text() == work


def test_pictures_are_carried_and_links_still_lead_there(notebook, tiny_course, checkout):
    cell = tiny_course / "cells/a-double"
    picture = shutil.copy(checkout / "examples/cells/bright-spots/sun.png", cell / "a (1).png")
    (cell / "lesson.md").write_text(
        '![a](<a (1).png>) ![b](a%20(1).png "b") <img src="a (1).png"> ![d][d]\n'
        "[spec](../b-shift/cell.yaml#top) [web](https://example.org/x) `f[i](x)`\n\n"
        "[d]: a%20(1).png\n"
    )
    notebook("--cell", "a", "--output", "out/a.ipynb")
    lesson = sources("out/a.ipynb", "markdown")[1]
    uri = "data:image/png;base64," + base64.b64encode(picture.read_bytes()).decode()
    assert lesson.count(uri) == 4
    assert "[spec](../cells/a-double/../b-shift/cell.yaml#top)" in lesson
    assert "[web](https://example.org/x) `f[i](x)`" in lesson


def test_an_instructors_course_is_named_and_each_file_has_a_cell(notebook, folder, checkout):
    shutil.copytree(checkout / "examples/cells", folder / "labs/cells")
    notebook("--cell", "pooling", "--course", "labs", "--install", "my wheel.whl")
    assert sources("pooling.ipynb", "code")[0].splitlines() == [
        "%pip install --quiet 'my wheel.whl'",
        "%env WORKBOOK_COURSE=labs",
        "%load_ext cuda_workbook",
    ]
    assert first_lines("pooling.ipynb")[1:] == [
        "%%check pooling/count.cu",
        "%%check pooling/pooling.cuh",
        "%%check pooling",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["9"], 'there is no track "9"'),
        (["1", "--short"], "give only one"),
        (["--output", "cells/course.yaml"], "ends in .ipynb"),
    ],
)
def test_bad_usage_writes_nothing(notebook, tiny_course, words, message):
    refused = notebook(*words)
    assert refused.returncode == 2
    assert message in refused.stderr
    assert list(tiny_course.glob("*.ipynb")) == []
