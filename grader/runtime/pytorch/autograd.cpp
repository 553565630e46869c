#include <dlfcn.h>

#include "calls.hpp"
#include "include/workbook_autograd.hpp"

namespace workbook::pytorch {
namespace {

Tensors defined_among(const std::vector<at::Tensor>& tensors) {
  Tensors defined;
  for (const at::Tensor& tensor : tensors) {
    if (tensor.defined()) defined.push_back(tensor.unsafeGetTensorImpl());
  }
  return defined;
}

}  // namespace

void record_in_graph(const AutogradWork& work) {
  Lender* lender = current_lender();
  if (lender == nullptr || lender->is_suspended()) return static_cast<void>(work());
  on_host(*lender, [&] {
    lender->is_recording = true;
    const std::vector<at::Tensor> results = work();
    for (c10::TensorImpl* result : defined_among(results)) lender->lend_if_view(*result);
  });
}

void run_pass(const void* code, const std::vector<at::Tensor>& arguments,
              const AutogradWork& work) {
  Lender* lender = current_lender();
  if (lender == nullptr || (lender->is_suspended() && !lender->is_recording))
    return call_checked(runtime::workbook_attachment_of(code), "an autograd function",
                        defined_among(arguments), [&] { return defined_among(work()); });
  if (!lender->is_suspended()) return static_cast<void>(work());

  c10::impl::LocalDispatchKeySet keys = c10::impl::tls_local_dispatch_key_set();
  keys.excluded_ = keys.excluded_.remove(kInterceptingKey);
  const c10::impl::ForceDispatchKeyGuard intercepting(keys);
  lender->resume();
  for (c10::TensorImpl* result : defined_among(work())) lender->adopt(*result);
  lender->suspend();
}

// AutogradContext::get_saved_variables, whose header takes long to compile.
#define WORKBOOK_SAVED_VARIABLES "_ZNK5torch8autograd15AutogradContext19get_saved_variablesEv"
std::vector<at::Tensor> saved_variables(const void* context) __asm__(WORKBOOK_SAVED_VARIABLES);

std::vector<at::Tensor> saved_variables(const void* context) {
  static const auto original =
      reinterpret_cast<decltype(&saved_variables)>(dlsym(RTLD_NEXT, WORKBOOK_SAVED_VARIABLES));
  Lender* lender = current_lender();
  if (lender == nullptr || lender->is_suspended()) return original(context);
  std::vector<at::Tensor> saved;
  on_host(*lender, [&] {
    saved = original(context);
    lender->lend_arguments(defined_among(saved));
  });
  return saved;
}

}  // namespace workbook::pytorch
