// Lets a torch::autograd::Function of C++ see tensors on the device, while autograd sees none.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <vector>

namespace workbook::pytorch {

/// It returns the tensors that it made, which must outlive it.
using AutogradWork = std::function<std::vector<at::Tensor>()>;

/// For autograd's own part of `apply`.
void record_in_graph(const AutogradWork& work);
/// For `forward` and `backward`, whose extension holds `code`.
void run_pass(const void* code, const std::vector<at::Tensor>& arguments, const AutogradWork& work);

}  // namespace workbook::pytorch
