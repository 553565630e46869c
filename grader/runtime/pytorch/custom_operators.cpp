// Sends CPU tensors to the kernels that an extension registers with TORCH_LIBRARY, as checked
// calls.
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

#include <map>
#include <memory>
#include <set>
#include <utility>

#include "calls.hpp"

namespace workbook::pytorch {
namespace {

using c10::DispatchKey;

/// From a key of CPU tensors to one that an extension may use. A later row prevails.
constexpr std::pair<DispatchKey, DispatchKey> kRoutes[] = {
    {DispatchKey::CPU, DispatchKey::CompositeImplicitAutograd},
    {DispatchKey::AutogradCPU, DispatchKey::CompositeImplicitAutograd},
    {DispatchKey::CPU, DispatchKey::CompositeExplicitAutograd},
    {DispatchKey::CPU, DispatchKey::CUDA},
    {DispatchKey::AutogradCPU, DispatchKey::AutogradCUDA}};

Tensors tensors_on(const torch::jit::Stack& stack) {
  Tensors tensors;
  for (const c10::IValue& value : stack)
    for_each_tensor(value,
                    [&](const at::Tensor& each) { tensors.push_back(each.unsafeGetTensorImpl()); });
  return tensors;
}

class CheckedKernel final : public c10::OperatorKernel {
 public:
  CheckedKernel(runtime::Attachment* extension, DispatchKey key)
      : extension_(extension), key_(key) {}

  void operator()(const c10::OperatorHandle& handle, c10::DispatchKeySet /*keys*/,
                  torch::jit::Stack* stack) const {
    const torch::jit::Stack arguments = torch::jit::pop(*stack, handle.schema().arguments().size());
    torch::jit::Stack results;
    call_checked(extension_, handle.schema().name(), tensors_on(arguments), [&] {
      results = arguments;
      for (c10::IValue& value : results) {
        if (value.isDevice() && value.toDevice().is_cpu()) value = c10::Device(c10::kCUDA, 0);
      }
      handle.callBoxedForDispatchKey(key_, results);
      return tensors_on(results);
    });
    stack->insert(stack->end(), results.begin(), results.end());
  }

 private:
  runtime::Attachment* extension_;
  DispatchKey key_;
};

/// Each operator that is not PyTorch's own, by its whole name, with each route that has an end.
std::set<std::pair<std::string, std::size_t>> open_routes() {
  std::set<std::pair<std::string, std::size_t>> routes;
  for (const c10::OperatorName& name : c10::Dispatcher::singleton().getAllOpNames()) {
    const auto handle = c10::Dispatcher::singleton().findOp(name);
    if (!handle || name.name.starts_with("aten::")) continue;
    for (std::size_t i = 0; i < std::size(kRoutes); ++i) {
      if (handle->hasKernelForDispatchKey(kRoutes[i].second)) routes.emplace(toString(name), i);
    }
  }
  return routes;
}

struct Routing {
  std::set<std::pair<std::string, std::size_t>> earlier;
  std::map<runtime::Attachment*, std::vector<torch::Library>> libraries;
  /// torch.ops points to each operator's entry, which these keep while it is being defined again.
  std::vector<torch::Library> anchors;
};

/// Never destroyed, since the dispatcher may go first.
Routing& routing() {
  static auto* state = new Routing;
  return *state;
}

torch::Library library_for(const std::string& name, DispatchKey key) {
  return {torch::Library::IMPL, name.substr(0, name.find(':')), key, __FILE__, __LINE__};
}

struct Silence final : c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}
};

}  // namespace

extern "C" {

/// Before an extension is loaded.
void workbook_note_operators() { routing().earlier = open_routes(); }

/// After that. False if it has registered none.
bool workbook_route_operators(runtime::Attachment* extension) {
  Silence silence;  // PyTorch warns that a kernel for the CPU is replaced.
  const c10::WarningUtils::WarningHandlerGuard quietly(&silence);
  std::vector<torch::Library>& libraries = routing().libraries[extension];
  for (const auto& route : open_routes()) {
    if (routing().earlier.contains(route)) continue;
    const auto& [name, index] = route;
    const auto [from, to] = kRoutes[index];
    auto kernel = std::make_unique<CheckedKernel>(extension, to);
    libraries.emplace_back(library_for(name, from))
        .impl(name.c_str(), torch::CppFunction::makeFromBoxedFunctor(std::move(kernel)));
    routing()
        .anchors.emplace_back(library_for(name, DispatchKey::TESTING_ONLY_GenericWrapper))
        .impl(name.c_str(), torch::CppFunction::makeFallthrough());
  }
  return !libraries.empty();
}

void workbook_unroute_operators(runtime::Attachment* extension) {
  routing().libraries.erase(extension);
}

}  // extern "C"

}  // namespace workbook::pytorch
