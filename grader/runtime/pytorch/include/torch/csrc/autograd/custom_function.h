// PyTorch's own header, and then a Function that wraps its Function.
#pragma once

#include_next <torch/csrc/autograd/custom_function.h>
#include <workbook_autograd.hpp>

namespace workbook::pytorch {

template <typename T>
struct Checked;

template <typename T>
constexpr bool kIsChecked = false;
template <typename T>
constexpr bool kIsChecked<Checked<T>> = true;

template <typename... Values>
std::vector<at::Tensor> tensors_among(const Values&... values) {
  std::vector<at::Tensor> tensors;
  const auto add = [&]<typename Value>(const Value& value) {
    if constexpr (std::is_convertible_v<Value, std::optional<at::Tensor>>) {
      if (const std::optional<at::Tensor> tensor = value) tensors.push_back(*tensor);
    } else if constexpr (std::is_convertible_v<Value, at::TensorList>) {
      for (const at::Tensor& tensor : at::TensorList(value)) tensors.push_back(tensor);
    }
  };
  (add(values), ...);
  return tensors;
}

template <typename T>
struct Checked : torch::autograd::Function<Checked<T>> {
  using Context = torch::autograd::AutogradContext;
  using Gradients = torch::autograd::variable_list;

  template <typename... Args>
  static torch::autograd::forward_t<T, Args...> forward(Context* context, Args&&... args) {
    torch::autograd::forward_t<T, Args...> result;
    run_pass(reinterpret_cast<const void*>(&backward), tensors_among(args...), [&] {
      return tensors_among(result = T::forward(context, std::forward<Args>(args)...));
    });
    return result;
  }

  static Gradients backward(Context* context, Gradients gradients) {
    Gradients arguments = gradients, result;
    for (const auto& [key, value] : context->saved_data) {
      if (value.isTensor()) arguments.push_back(value.toTensor());
    }
    run_pass(reinterpret_cast<const void*>(&backward), arguments,
             [&] { return result = T::backward(context, gradients); });
    return result;
  }
};

}  // namespace workbook::pytorch

template <class T>
requires(!workbook::pytorch::kIsChecked<T>) struct torch::autograd::Function<T> {
  template <typename X = T, typename... Args>
  static forward_t<X, Args...> apply(Args&&... args) {
    forward_t<X, Args...> result;
    workbook::pytorch::record_in_graph([&] {
      result = workbook::pytorch::Checked<X>::apply(std::forward<Args>(args)...);
      return workbook::pytorch::tensors_among(result);
    });
    return result;
  }
};
