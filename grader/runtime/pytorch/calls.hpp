// One checked call of an extension's function, from Python.
#pragma once

#include <c10/core/impl/LocalDispatchKeySet.h>

#include <functional>
#include <string>

#include "attached.hpp"
#include "lender.hpp"
#include "operators.hpp"

namespace workbook::pytorch {

/// Null if this thread is in no call.
Lender* current_lender();

/// Runs PyTorch's own code, to which every tensor is a CPU tensor.
template <typename Work>
void on_host(Lender& lender, const Work& work) {
  const c10::impl::ExcludeDispatchKeyGuard plain(kInterceptingKey);
  lender.suspend();
  try {
    work();
  } catch (...) {
    lender.resume();
    throw;
  }
  lender.resume();
}

/// Makes a checked call from C++. `work` returns its results.
void call_checked(runtime::Attachment* extension, const std::string& name, const Tensors& arguments,
                  const std::function<Tensors()>& work);

}  // namespace workbook::pytorch
