"""Right extensions agree with PyTorch, and draw nothing."""

import gc
import threading

import numpy as np
import pytest
import torch

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("n", [0, 1, 127, 1001])
@pytest.mark.parametrize(
    "dtype", [torch.float32, torch.float64, torch.half, torch.bfloat16, torch.int64, torch.uint8]
)
def test_dispatch_macros(right, dtype, n):
    a, b = (torch.rand(n).mul(50).to(dtype) for _ in range(2))
    out = right.add(a, b=b)
    assert out.device.type == a.device.type == "cpu"
    assert torch.equal(out, a + b)


def test_tensors_say_that_they_are_on_the_device(right):
    answers = right.says_cuda(torch.randn(4))
    assert answers == [True] * 19


VIEWS = {
    "slice": lambda x: x[2:5, 1:7],
    "transposed": lambda x: x.t(),
    "stepped": lambda x: x[::3, ::2],
    "expanded": lambda x: x[3].expand(5, -1),
    "windows": lambda x: x.view(-1).unfold(0, 5, 2),
    "numpy": lambda x: torch.from_numpy(np.array(x.tolist(), np.float32)[1:, 3:]),
}


@pytest.mark.parametrize("view", VIEWS)
def test_strides_and_views(right, view):
    x = VIEWS[view](torch.randn(9, 11))
    torch.testing.assert_close(right.row_sums(x), x.sum(1))
    assert torch.equal(right.add(x, x), x + x)


def test_a_view_is_written_in_place_and_nothing_beside_it(right):
    whole = torch.ones(10, dtype=torch.half)
    part = whole[3:6]
    assert right.double_in_place(part) is part
    assert whole.tolist() == [1, 1, 1, 2, 2, 2, 1, 1, 1, 1]


def test_overlapping_arguments_share_their_memory(right, workbook):
    x = torch.arange(6.0)
    right.add_out(x[:3], x[1:4], torch.empty(3))
    with pytest.raises(workbook.KernelError, match="race"):
        right.add_out(x[:3], x[:3], x[1:4])


def test_kernels_and_operators_take_turns(right):
    x = torch.arange(5.0)
    stacked, total = right.take_turns(x)
    assert torch.equal(stacked, torch.stack([14 * x, x], 1))
    assert total == 140


def test_cuda_half_types(right):
    x = torch.randn(300).half()
    assert torch.equal(right.pair_sums(x), x.float().view(-1, 2).sum(1).bfloat16())


def test_pointers_in_a_table_and_from_blob(right):
    rows = [torch.randn(3) for _ in range(4)]
    assert torch.equal(right.firsts(rows), torch.stack(rows)[:, 0])


def test_state_lasts_from_call_to_call(right):
    x = torch.ones(3)
    right.set_factor(2.5)
    right.scale(x)
    assert x.tolist() == [2.5] * 3
    assert [right.running_total(x)[0].item() for _ in range(3)] == [2.5, 5, 7.5]


def test_a_large_workspace_lasts_though_a_view_of_it_is_returned(right):
    right.set_factor(2)
    assert [right.view_of_workspace()[0].item() for _ in range(3)] == [2, 4, 8]


def test_an_address_lasts_as_long_as_its_tensor(right, workbook):
    x = torch.ones(3)
    right.set_factor(2)
    right.register(x)
    x += 1
    right.scale_registered(3)
    assert x.tolist() == [4] * 3
    del x
    with pytest.raises(workbook.KernelError, match="freed"):
        right.scale_registered(3)


def test_a_tensor_that_changes_between_calls(right, workbook):
    x = torch.ones(8)
    right.add(x, x)
    with pytest.raises(workbook.KernelError, match="out has 4 elements"):
        right.add_out(torch.ones(5), torch.ones(5), x[:4])
    x.resize_(100_000).fill_(3)
    assert right.add(x[:9], x[:9]).tolist() == [6] * 9


def test_atomics_on_bytes_may_swap_their_word(right, workbook):
    counts = torch.zeros(9, dtype=torch.int8)
    right.count_into(torch.tensor([0, 4, 4, 1]), counts[1:6])
    assert counts.tolist() == [0, 1, 1, 0, 0, 2, 0, 0, 0]
    ones = torch.ones(6, dtype=torch.int8)
    with pytest.raises(workbook.KernelError, match=r"out\[5\]"):
        right.add_out(ones, ones, counts[:5])


def test_kernels_may_use_pinned_tensors(right):
    x = torch.randn(100)
    assert torch.equal(right.through_pinned(x), 2 * x)


def test_a_class_keeps_its_tensor(right):
    bias = torch.ones(3)
    layer = right.Bias(bias)
    assert layer.apply(torch.ones(3)).tolist() == [2] * 3
    bias += 1
    assert layer.apply(torch.ones(3)).tolist() == [3] * 3
    layer = right.Bias(torch.ones(3))
    assert layer.apply(bias).tolist() == [3] * 3
    del layer
    gc.collect()
    assert right.add(bias, bias).tolist() == [4] * 3


def test_a_callback_may_call_the_extension(right):
    assert right.call_back(right.add, torch.ones(2)).tolist() == [3, 3]


def test_cublas(right):
    a, b = torch.randn(5, 7), torch.randn(7, 3)
    torch.testing.assert_close(right.matmul(a, b), a @ b)


def test_another_stream_must_be_joined(right, workbook):
    x = torch.randn(40)
    assert torch.equal(right.add_aside(x, True), 2 * x)
    with pytest.raises(workbook.KernelError, match="current stream"):
        right.add_aside(x, False)


def test_an_argument_may_stay_on_the_host(right, workbook):
    x, count = torch.randn(8), torch.tensor(3)
    assert torch.equal(right.first_rows(x, workbook.on_host(count)), (4 * x[:3]).half())
    with pytest.raises(workbook.KernelError, match="on_host"):
        right.first_rows(x, count)


def test_a_buffer_may_be_handed_out_unwritten(right):
    assert right.buffer(5).shape == (5,)


def test_torch_check_raises_as_usual(right):
    x = torch.ones(2)
    with pytest.raises(RuntimeError, match="the sizes differ") as raised:
        right.add(x, torch.ones(3))
    assert type(raised.value) is RuntimeError
    with pytest.raises(TypeError):
        right.add(x, "two")
    assert x.is_cpu
    assert "Adds two tensors" in right.add.__doc__


def test_kernels_print(right, capfd):
    right.greet()
    assert capfd.readouterr().out == "hello from thread 0\nhello from thread 1\n"


def test_an_autograd_function_of_python_under_gradcheck(right):
    class Triple(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            return right.add(right.add(x, x), x)

        @staticmethod
        def backward(ctx, gradient):
            return right.add(right.add(gradient, gradient), gradient)

    class WrongTriple(Triple):
        @staticmethod
        def backward(ctx, gradient):
            return right.add(gradient, gradient)

    x = torch.randn(3, 4, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(Triple.apply, x)
    assert not torch.autograd.gradcheck(WrongTriple.apply, x, raise_exception=False)


def test_an_autograd_function_of_cpp_under_gradcheck(right, workbook):
    x = torch.randn(5, dtype=torch.float64, requires_grad=True)
    y = right.exp_twice(x)
    torch.testing.assert_close(y, (2 * x).exp())
    with workbook.profile() as backward:
        y.sum().backward()
    assert len(backward.calls) == 1
    assert torch.autograd.gradcheck(right.exp_twice, x)


def test_inference_mode_and_parameters(right):
    with torch.inference_mode():
        x = torch.randn(4)
        assert torch.equal(right.add(x, x), 2 * x)
    weight = torch.nn.Parameter(torch.randn(2, 3))
    assert torch.equal(right.add(weight, weight), 2 * weight)


def test_threads_take_turns(right):
    sums = {}

    def work(n):
        sums[n] = sum(right.take_turns(torch.full((300,), float(n)))[1] for _ in range(10))

    threads = [threading.Thread(target=work, args=(n,)) for n in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sums == {n: 42_000 * n for n in range(4)}


def test_a_profile_has_each_call(right, workbook, tmp_path):
    x = torch.randn(4096)
    with workbook.profile() as profile:
        right.add(x, x)
        right.row_sums(x.view(64, 64))
    assert [call.name for call in profile.calls] == ["add", "row_sums"]
    assert "Estimate" in str(profile)
    assert "for (int j = 0;" in str(profile)
    assert profile.calls[0].report["launches"][0]["estimate"]["seconds"] > 0
    profile.calls[1].save_page(tmp_path / "page.html")
    assert "row_sums_kernel" in (tmp_path / "page.html").read_text()
