// PyTorch's own operators, called by an extension on tensors that are lent to the device.
#pragma once

#include <c10/core/DispatchKey.h>

namespace workbook::pytorch {

/// While a thread has this key, each of its operators comes to us first, before autograd. PyTorch
/// itself uses the key only in its tests.
constexpr c10::DispatchKey kInterceptingKey = c10::DispatchKey::TESTING_ONLY_GenericMode;

/// For the rest of the process.
void intercept_operators();

}  // namespace workbook::pytorch
