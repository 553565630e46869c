"""Loading, and loading again."""

import inspect
import re
import shutil

import nbformat
import pytest
import torch
from nbclient import NotebookClient
from torch.utils import cpp_extension

KERNEL = """
__global__ void square_kernel(const float* x, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  BODY
}

torch::Tensor square(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda());
  auto out = torch::empty_like(x);
  int n = x.numel();
  square_kernel<<<(n + 63) / 64, 64>>>(x.data_ptr<float>(), out.data_ptr<float>(), n);
  return out;
}
"""


def load_square(workbook, body):
    return workbook.load_inline(
        "square",
        "torch::Tensor square(torch::Tensor x);",
        KERNEL.replace("BODY", body),
        functions={"square": 'The "square"'},
        extra_cuda_cflags=["-O3 -Xptxas -O3"],
        verbose=True,
    )


@pytest.mark.parametrize("name", ["load", "load_inline"])
def test_the_arguments_are_those_of_pytorch(workbook, name):
    def shape(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    assert shape(getattr(workbook, name)) == shape(getattr(cpp_extension, name))


def test_an_edit_to_a_kernel_compiles_only_kernels(workbook, capsys):
    x = torch.randn(100)
    first = load_square(workbook, "out[i] = x[i] * x[i];")
    with pytest.raises(workbook.KernelError, match=r"cuda\.cu:4: out-of-bounds"):
        first.square(x)

    with pytest.raises(workbook.KernelError, match=r"cuda\.cu.4.*\n?.*nn"):
        load_square(workbook, "if (i < nn) out[i] = x[i] * x[i];")

    capsys.readouterr()
    mended = f"if (i < n)\n  out[i] = x[i] * x[i];  // {id(x)} {torch.seed()}"
    second = load_square(workbook, mended)
    assert sorted(capsys.readouterr().err.splitlines()) == ["cuda.cu: kernels", "main.cpp: cached"]
    assert torch.equal(second.square(x), x * x)
    assert load_square(workbook, mended) is second
    with pytest.raises(workbook.KernelError):
        first.square(x)


def test_operators_and_loading_them_again(workbook, data, folder):
    source = shutil.copy(data / "operators.cu", folder)
    x = torch.randn(32)
    for shift in (1, 2):
        text = (data / "operators.cu").read_text().replace("1.0f", f"{shift}.0f")
        (folder / "operators.cu").write_text(text)
        workbook.load("operators", [source], is_python_module=False)
        for operator in (torch.ops.workbook_test.shift, torch.ops.workbook_test.shift_anywhere):
            assert torch.equal(operator(x), x + shift)
            with pytest.raises(workbook.KernelError, match="out-of-bounds"):
                operator(x[:31])
        with pytest.raises(workbook.KernelError, match="device memory"):
            torch.ops.workbook_test.peek(x)
        assert torch.equal(torch.ops.workbook_test.shift_twice(x), x + shift + shift)


def test_bad_arguments(workbook):
    with pytest.raises(FileNotFoundError, match=r"absent\.cu"):
        workbook.load("absent", ["absent.cu"])
    with pytest.raises(workbook.WorkbookError, match="identifier"):
        workbook.load_inline("../up", "")


def test_the_manual_s_example_in_a_notebook(checkout, folder):
    page = (checkout / "docs/pytorch.md").read_text()
    (folder / "square.cu").write_text(re.search(r"```cuda\n(.*?)```", page, re.S)[1])
    first, *others = re.findall(r"```python\n(.*?)```", page, re.S)
    mend = "import pathlib; f = pathlib.Path('square.cu')\n"
    mend += "f.write_text(f.read_text().replace('  out[i] =', '  if (i < n) out[i] ='))"
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(code) for code in (first, mend, first, *others)]
    )
    NotebookClient(notebook, allow_errors=True, timeout=1200).execute()
    failed, *rest = notebook.cells
    by_type = {output.output_type: output for output in failed.outputs}
    assert by_type["error"].ename == "KernelError"
    assert "out-of-bounds" in "".join(by_type["error"].traceback)
    pages = [output for output in failed.outputs if output.output_type == "display_data"]
    assert ["<iframe" in page.data["text/html"] for page in pages] == [True]
    outputs = [output for cell in rest for output in cell.outputs]
    assert [output for output in outputs if output.output_type == "error"] == []
    assert any("Estimate" in output.get("text", "") for output in outputs)
    assert any("<iframe" in output.get("data", {}).get("text/html", "") for output in outputs)
