import subprocess
import sys

SCRIPT = """
import sys
sys.modules["torch"] = None
import cuda_workbook
assert issubclass(cuda_workbook.KernelError, RuntimeError)
print("imported")
cuda_workbook.load
"""


def test_only_load_needs_pytorch():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert run.stdout == "imported\n"
    assert "cuda_workbook.load needs PyTorch" in run.stderr.splitlines()[-1]
