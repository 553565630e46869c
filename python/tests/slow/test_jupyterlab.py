"""A student's session in a real JupyterLab, in Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium")
PATIENCE_MS = 300_000

UNGUARDED = """\
%%check a-double
__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];  // "></iframe><img id="injected" src="x">
}"""
PROGRAM = """\
%%cuda --profile
#include <cstdio>
__global__ void fill(int* x) { x[threadIdx.x] = 1; }
int main() {
  int* x;
  cudaMalloc(&x, 32 * sizeof(int));
  fill<<<1, 32>>>(x);
  cudaDeviceSynchronize();
  puts("<b id='injected'>done</b>");
}"""
# Nothing is asked of the web, and every cell is in the document, in view or not.
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@pytest.fixture
def lab(folder, tmp_path, monkeypatch):
    """Starts a server on loopback, and gives the address of a notebook there."""
    for name, values in SETTINGS.items():
        file = tmp_path / f"settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    monkeypatch.setenv("JUPYTERLAB_SETTINGS_DIR", str(tmp_path / "settings"))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    monkeypatch.setenv("JUPYTER_TOKEN", token := secrets.token_hex())
    monkeypatch.delenv("NO_COLOR")
    options = [
        "--ip=127.0.0.1",
        "--port=0",
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options]) as server:
        try:
            record = tmp_path / f"runtime/jpserver-{server.pid}.json"
            while not record.exists() or not record.read_text().endswith("}"):
                assert server.poll() is None
                time.sleep(0.2)
            url = json.loads(record.read_text())["url"]
            yield lambda name: f"{url}lab/tree/{name}?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def page():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1400, "height": 1100}, color_scheme="null")
        page.set_default_timeout(PATIENCE_MS)
        yield page
        browser.close()


def command(page, name, **arguments):
    page.evaluate(
        "async (call) => { await jupyterapp.commands.execute(...call) }", [name, arguments]
    )


def look(page, locator, name):
    """Scrolls to it, and keeps a picture if $WORKBOOK_SCREENSHOTS names a folder."""
    locator.scroll_into_view_if_needed()
    if folder := os.environ.get("WORKBOOK_SCREENSHOTS"):
        page.wait_for_timeout(1500)
        page.screenshot(path=f"{folder}/{name}.png")


def test_pages_work_inline_and_outlast_a_save(grader, tiny_course, checkout, lab, page):
    cell = tiny_course / "cells/a-double"
    shutil.copy(checkout / "examples/cells/bright-spots/sun.png", cell)
    (cell / "lesson.md").write_text("# Double it\n\n![The sun](sun.png)\n")
    subprocess.run([grader, "notebook", "--cell", "a", "--output", "a.ipynb"], check=True)
    notebook = nbformat.read("a.ipynb", as_version=4)
    notebook.cells[-1].source = UNGUARDED
    notebook.cells.append(nbformat.v4.new_code_cell(PROGRAM))
    nbformat.write(notebook, "a.ipynb")

    page.goto(lab("a.ipynb"))
    expect(page.get_by_text("| Idle")).to_be_visible()
    picture = page.get_by_alt_text("The sun")
    look(page, picture, "lesson")
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0

    command(page, "notebook:run-all-cells")
    frames = page.locator(".jp-OutputArea iframe")
    expect(frames).to_have_count(2)
    check, program = frames.nth(0), frames.nth(1)
    outputs = page.locator(".jp-OutputArea-output")
    expect(outputs.filter(has_text="a-double.cu:4: out-of-bounds").first).to_be_visible()
    expect(outputs.filter(has_text="<b id='injected'>done</b>").first).to_be_visible()
    look(page, program, "program")
    expect(program.content_frame.get_by_text("Estimated time").first).to_be_visible()
    look(page, check, "check")
    expect(check.content_frame.locator("html")).to_have_attribute("data-theme", "light")
    check.content_frame.get_by_role("button", name="Show me").first.click()
    expect(check.content_frame.locator('.square[aria-pressed="true"]').first).to_be_visible()
    assert check.content_frame.locator("html").evaluate("() => window.origin") == "null"
    for document in (page, check.content_frame, program.content_frame):
        expect(document.locator("#injected")).to_have_count(0)
    assert check.bounding_box()["height"] > 500

    expect(page.get_by_text("| Idle")).to_be_visible()
    command(page, "docmanager:save")
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    page.reload()
    expect(frames).to_have_count(2)
    look(page, check, "reopened")
    expect(check.content_frame.locator(".verdict")).to_contain_text("Failed")
    expect(check.content_frame.locator("html")).to_have_attribute("data-theme", "dark")
