"""Each fault raises KernelError at its line, each time, and the interpreter goes on."""

import os
import pickle
import signal
import threading

import pytest
import torch


@pytest.fixture(autouse=True)
def goes_on(wrong):
    yield
    x, y = torch.ones(5), torch.empty(5)
    wrong.twice_into(x, y)
    assert y.tolist() == [2] * 5
    assert torch.is_grad_enabled()


def randn(*shape):
    return torch.randn(*shape)


FAULTS = [
    ("copy", lambda: [randn(20)], "out-of-bounds", "unguarded", "read of in[20]"),
    ("copy", lambda: [randn(99)[8:28]], "out-of-bounds", "unguarded", "in has 20 elements"),
    ("copy", lambda: [randn(1).expand(32)], "out-of-bounds", "unguarded", "in[1]"),
    ("copy", lambda: [randn(8, 8)[:, :4]], "out-of-bounds", "unguarded", "not contiguous"),
    ("twice_into", lambda: [randn(8), randn(16)[::2]], "out-of-bounds", "guarded", "write of out"),
    ("twice_into", lambda: list(randn(9).split(5)), "out-of-bounds", "guarded", "out[4]"),
    ("total", lambda: [randn(8)], "uninitialized", "accumulate", "empty"),
    ("total_into", lambda: [randn(8), torch.empty(1)], "uninitialized", "accumulate", "total[0]"),
    ("floor_grid", lambda: [randn(40)], "uninitialized", "floor_grid", "8 of the 40 elements"),
    ("sum_of_floor_grid", lambda: [randn(40)], "uninitialized", "sum_of_floor_grid", "sum"),
    ("floor_grid_as_half", lambda: [randn(41)], "uninitialized", "floor_grid_as_half", "9 of"),
    ("any_dtype", lambda: [randn(8).half()], "out-of-bounds", "guarded", "dtype"),
    ("output_on_cpu", lambda: [randn(8)], "invalid-pointer", "guarded", "options()"),
    ("by_four", lambda: [randn(17)[1:], randn(16)], "misaligned", "by_four", "view"),
    ("dangling", lambda: [randn(32)], "invalid-pointer", "guarded", "temporary"),
    ("reverse", lambda: [randn(64)], "race", "reverse", "tile"),
    ("leave_early", lambda: [randn(64)], "barrier", "leave_early", "__syncthreads"),
    ("huge_block", lambda: [randn(1)], "invalid-launch", "huge_block", "2048"),
    ("peek", lambda: [randn(1)], "invalid-pointer", "peek", "device memory"),
    ("asserts", lambda: [randn(1)], "crash", "asserts", "assert"),
    ("exits", lambda: [randn(1)], "crash", "exits", "exit(3)"),
    ("bad_copy", lambda: [randn(4)], "crash", "bad_copy", "segmentation fault"),
]


@pytest.mark.parametrize(("function", "arguments", "kind", "mark", "words"), FAULTS)
def test_fault(workbook, wrong, data, function, arguments, kind, mark, words):
    lines = (data / "wrong.cu").read_text().splitlines()
    line = next(n for n, text in enumerate(lines, 1) if text.endswith(f"// {mark}"))
    for _ in range(2):
        given = arguments()
        with pytest.raises(workbook.KernelError) as raised:
            getattr(wrong, function)(*given)
        finding = raised.value.findings[0]
        assert finding["kind"] == kind
        assert line in (finding["line"], finding.get("other_line"))
        assert words in " ".join(str(raised.value).split())
        assert all(tensor.is_cpu for tensor in given)


def test_an_error_has_variables_a_report_and_a_page(workbook, wrong):
    with pytest.raises(workbook.KernelError) as raised:
        wrong.copy(randn(20))
    error = pickle.loads(pickle.dumps(raised.value))
    assert "i = 20" in str(error)
    assert error.report["launches"][0]["kernel"] == "unguarded"
    assert "unguarded" in error.page


def test_a_view_that_is_aligned_again_is_right(wrong):
    x, y = randn(20)[4:], torch.empty(16)
    wrong.by_four(x, y)
    assert torch.equal(x, y)


def test_unwritten_elements_that_may_be_meant_are_a_warning(workbook, wrong):
    with pytest.warns(workbook.KernelWarning, match="8 of the 40") as caught:
        partial, _ = wrong.floor_grid_and_count(randn(40))
    assert caught[0].filename == __file__
    with pytest.warns(workbook.KernelWarning, match="3 of the 8"):
        wrong.twice_into(randn(5), torch.empty(8))
    with pytest.raises(workbook.KernelError, match=r"in\[32\]"):
        wrong.twice_into(partial, randn(40))


def test_a_crash_inside_an_operator_of_python(workbook, wrong):
    @torch.library.custom_op("workbook_test_python::peek", mutates_args=())
    def peek(x: torch.Tensor) -> torch.Tensor:
        return torch.tensor(wrong.peek(x))

    with pytest.raises(workbook.KernelError, match="device memory"):
        peek(randn(3))


def test_two_devices_in_one_operator(wrong):
    with pytest.raises(RuntimeError, match="two devices"):
        wrong.mixed(randn(3))


@pytest.mark.parametrize("function", ["endless", "endless_launches"])
def test_ctrl_c(wrong, function):
    x = randn(32)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(wrong, function)(x)
    assert x.is_cpu


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_is_told_why_it_cannot_call(workbook, wrong):
    if (child := os.fork()) == 0:
        try:
            wrong.copy(randn(32))
        except workbook.WorkbookError:
            os._exit(7)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
