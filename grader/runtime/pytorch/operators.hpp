// PyTorch's own operators, called by an extension on tensors that are lent to the device.
#pragma once

#include <ATen/core/ivalue.h>
#include <c10/core/DispatchKey.h>

namespace workbook::pytorch {

/// While a thread has this key, each of its operators comes to us first, before autograd. PyTorch
/// itself uses the key only in its tests.
constexpr c10::DispatchKey kInterceptingKey = c10::DispatchKey::TESTING_ONLY_GenericMode;

/// For the rest of the process.
void intercept_operators();

template <typename Visit>
void for_each_tensor(const c10::IValue& value, const Visit& visit) {
  if (value.isTensor() && value.toTensor().defined()) visit(value.toTensor());
  if (!value.isList()) return;
  for (const c10::IValue& item : value.toListRef()) for_each_tensor(item, visit);
}

}  // namespace workbook::pytorch
