"""The magics in a real kernel."""

import re
import subprocess

import nbformat
import psutil
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

ENDLESS = """\
%%cuda --no-page
#include <csignal>
#include <cstdio>
#include <unistd.h>
__global__ void spin(volatile int* x) { while (*x != 1) *x += 2; }
int main() {
  int* x;
  cudaMalloc(&x, sizeof(int));
  cudaMemset(x, 0, sizeof(int));
  signal(SIGINT, SIG_IGN);
  if (fork() == 0) for (;;) pause();
  puts("started");
  fflush(stdout);
  spin<<<1, 1>>>(x);
  cudaDeviceSynchronize();
}
"""


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def execute_with_model_answers(file, solutions):
    notebook = nbformat.read(file, as_version=4)
    exercises = [cell for cell in notebook.cells if cell.source.startswith("%%check")]
    for cell in exercises:
        name = cell.source.split()[1]
        answer = solutions / (name if "/" in name else name + ".cu")
        cell.source = f"%%check {name}\n{answer.read_text()}"
    notebook.cells.append(nbformat.v4.new_code_cell("%grader list 1 --json -"))
    NotebookClient(notebook, timeout=600, startup_timeout=600).execute()
    nbformat.validate(notebook)
    return exercises, printed(notebook.cells[-1]).count('"status": "passed"')


def test_a_track_passes_with_the_model_answers(grader, checkout, folder):
    subprocess.run([grader, "notebook", "1"], check=True)
    exercises, passed = execute_with_model_answers("first-kernels.ipynb", checkout / "solutions")
    assert passed == len(exercises) == 4
    for cell in exercises:
        assert "PASS  10/10" in printed(cell)
        assert cell.outputs[-1].data["text/html"].startswith("<details>")
    assert [file.name for file in folder.iterdir()] == ["first-kernels.ipynb"]


def test_an_instructors_answer_of_several_files_passes(grader, checkout, folder):
    (folder / "labs").mkdir()
    (folder / "labs/cells").symlink_to(checkout / "examples/cells")
    subprocess.run([grader, "notebook", "--cell", "pooling", "--course", "labs"], check=True)
    exercises, passed = execute_with_model_answers("pooling.ipynb", checkout / "examples/solutions")
    assert (len(exercises), passed) == (3, 1)


def test_an_interrupt_ends_the_grader_and_its_children():
    manager, client = start_new_kernel(startup_timeout=600)
    children, outputs = [], []

    def interrupt_once_started(message):
        outputs.append(message["content"].get("text", ""))
        if "started" in outputs[-1]:
            children.extend(psutil.Process(manager.provisioner.pid).children(recursive=True))
            manager.interrupt_kernel()

    try:
        client.execute_interactive("%load_ext cuda_workbook", timeout=600)
        reply = client.execute_interactive(ENDLESS, output_hook=interrupt_once_started, timeout=600)
        assert reply["content"]["traceback"] == ["Interrupted."]
        assert re.search(r"Interrupted.*The rest of the run", "".join(outputs))
        assert len(children) >= 3
        _, alive = psutil.wait_procs(children, timeout=10)
        assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
        assert client.execute_interactive("1", timeout=600)["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
