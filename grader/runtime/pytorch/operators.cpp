#include "operators.hpp"

#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "calls.hpp"

namespace workbook::pytorch {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) != 0;
}

/// Runs one operator on the CPU, and puts its results where a GPU would have them.
class HostOperation {
 public:
  HostOperation(Lender& lender, const c10::OperatorHandle& handle, torch::jit::Stack& stack)
      : lender_(lender), handle_(handle), stack_(stack), name_(handle.schema().name()) {
    name_.remove_prefix(name_.rfind(':') + 1);
    const std::vector<c10::Argument>& declared = handle.schema().arguments();
    first_ = stack.size() - declared.size();
    for (std::size_t i = 0; i < declared.size(); ++i) take(declared[i], stack[first_ + i]);
    if (name_ == "type_as" || (name_ == "to" && operands_.size() == 2))
      to_device_ = operands_.back().on_device;
  }

  void run() {
    if (name_ == "record_stream") return stack_.resize(first_);
    if (name_ == "pin_memory") {
      stack_.resize(first_ + 1);
      stack_[first_] = stack_[first_].toTensor().clone();
      return lender_.pin(stack_[first_].toTensor());
    }
    if (!any_on_device() && !to_device_.value_or(false)) {
      handle_.callBoxed(stack_);
      if (pins_) lender_.pin(stack_[first_].toTensor());
      return;
    }
    require_one_device();
    on_host(lender_, [&] {
      if (!made_a_view()) compute();
      for (std::size_t i = first_; i < stack_.size(); ++i) place(stack_[i]);
    });
    if (host_waits_) c10::cuda::stream_synchronize(c10::cuda::getCurrentCUDAStream());
  }

 private:
  struct Operand {
    at::Tensor tensor;
    bool on_device, is_written, is_out, may_be_viewed;

    c10::TensorImpl& impl() const { return *tensor.unsafeGetTensorImpl(); }
  };

  void take(const c10::Argument& declared, c10::IValue& value) {
    if (declared.name() == "pin_memory") {
      pins_ = value.isBool() && value.toBool();
      value = c10::IValue();
    }
    if (value.isDevice()) {
      to_device_ = value.toDevice().is_cuda();
      if (*to_device_) value = c10::Device(c10::kCPU);
    }
    const c10::AliasInfo* alias = declared.alias_info();
    const bool is_written = alias != nullptr && alias->isWrite();
    for_each_tensor(value, [&](const at::Tensor& tensor) {
      lender_.adopt(*tensor.unsafeGetTensorImpl());
      operands_.push_back({tensor, is_on_device(*tensor.unsafeGetTensorImpl()), is_written,
                           declared.is_out(), alias != nullptr && !is_written});
    });
  }

  bool any_on_device() const { return std::ranges::any_of(operands_, &Operand::on_device); }

  bool is_pointwise() const { return handle_.hasTag(at::Tag::pointwise); }

  /// Others, such as indexing, take operands from the CPU too.
  void require_one_device() const {
    if (!is_pointwise() &&
        !is_among(name_, {"mm", "bmm", "mv", "dot", "outer", "matmul", "addmm", "linear", "einsum",
                          "cat", "stack", "gather", "index_select"}))
      return;
    TORCH_CHECK(std::ranges::all_of(operands_,
                                    [](const Operand& each) {
                                      return each.on_device || each.tensor.dim() == 0 ||
                                             each.tensor.numel() == 0;
                                    }),
                name_, " is given tensors on two devices, cuda:0 and cpu");
  }

  /// Whether each element of its result comes from just the same element of `operand`.
  bool maps_elements(const Operand& operand) const {
    if (name_ == "copy_") return !operand.is_written;
    if (is_among(name_, {"to", "type_as", "clone", "contiguous"}))
      return &operand == operands_.data();
    return is_pointwise() && !name_.starts_with("masked_fill") && name_ != "where";
  }

  /// Any other operator may only move unwritten elements, or drop them.
  bool uses_every_element(const Operand& operand) const {
    if (&operand != operands_.data() &&
        is_among(name_, {"index", "index_select", "gather", "masked_select"}))
      return true;
    return is_among(name_, {"sum",    "mean",   "prod", "max",    "min",  "amax",    "amin",
                            "argmax", "argmin", "norm", "all",    "any",  "cumsum",  "item",
                            "dot",    "mm",     "bmm",  "matmul", "sort", "softmax", "nonzero"});
  }

  bool needs_only_shapes() const {
    if (name_.starts_with("resize") || is_among(name_, {"set_", "is_nonzero"})) return false;
    return name_.ends_with("_like") || name_.starts_with("new_") || name_.starts_with("is_") ||
           name_ == "requires_grad_" || handle_.hasTag(at::Tag::inplace_view);
  }

  void follow_unwritten(const Operand& operand) {
    if (maps_elements(operand)) {
      const at::Tensor flags = lender_.unwritten_in(operand.tensor);
      if (flags.defined()) unwritten_ = unwritten_.defined() ? unwritten_.logical_or(flags) : flags;
    } else if (uses_every_element(operand)) {
      lender_.check_written(operand.impl(), Use::operand, name_.data());
    }
  }

  const Operand* base_of(const at::Tensor& result) const {
    const auto found = std::ranges::find_if(operands_, [&](const Operand& each) {
      return each.tensor.is_same(result) ||
             (each.tensor.has_storage() && result.has_storage() && each.tensor.is_alias_of(result));
    });
    return found == operands_.end() ? nullptr : &*found;
  }

  /// A view needs no data, and reading it would race with other streams. But reshape and its like
  /// show only by their result whether they copy.
  bool made_a_view() {
    if (operands_.size() != 1 || !operands_[0].may_be_viewed ||
        to_device_.value_or(true) != operands_[0].on_device)
      return false;
    torch::jit::Stack trial = stack_;
    handle_.callBoxed(trial);
    bool all_views = true;
    for (std::size_t i = first_; i < trial.size(); ++i) {
      for_each_tensor(trial[i], [&](const at::Tensor& result) {
        all_views = all_views && base_of(result) != nullptr;
      });
    }
    if (all_views) stack_ = std::move(trial);
    return all_views;
  }

  void compute() {
    if (needs_only_shapes()) return handle_.callBoxed(stack_);
    for (const Operand& operand : operands_) {
      if (!operand.on_device) continue;
      if (!operand.is_out) follow_unwritten(operand);
      lender_.download(operand.impl());
    }
    handle_.callBoxed(stack_);
    for (const Operand& operand : operands_) {
      if (operand.is_written && operand.on_device) lender_.upload(operand.impl());
      host_waits_ = host_waits_ || (operand.is_written && !operand.on_device);
    }
  }

  void place(c10::IValue& result) {
    if (result.isList()) {
      for_each_tensor(result, [&](at::Tensor each) { place(each); });
    } else if (result.isTensor()) {
      if (result.toTensor().defined()) place(result.toTensor());
    } else if (!needs_only_shapes()) {
      host_waits_ = true;
    }
  }

  void place(at::Tensor& result) {
    const Operand* base = base_of(result);
    const bool on_device = to_device_.value_or(base == nullptr || base->on_device);
    if (base != nullptr && on_device != base->on_device) result = result.clone();
    if (!on_device) {
      if (pins_) lender_.pin(result);
      host_waits_ = host_waits_ || base == nullptr || base->on_device;
      return;
    }
    const bool is_empty = name_.starts_with("empty") || name_.starts_with("new_empty");
    lender_.lend_result(*result.unsafeGetTensorImpl(),
                        is_empty ? Lender::Content::unwritten : Lender::Content::from_host);
    if (unwritten_.defined()) lender_.set_unwritten(result, unwritten_);
  }

  Lender& lender_;
  const c10::OperatorHandle& handle_;
  torch::jit::Stack& stack_;
  std::string_view name_;
  std::size_t first_ = 0;  ///< On the stack, of its arguments and then of its results.
  std::vector<Operand> operands_;
  std::optional<bool> to_device_;  ///< If it names a device.
  bool pins_ = false, host_waits_ = false;
  at::Tensor unwritten_;  ///< Flags for the elements of the result that come from unwritten ones.
};

void run_on_host(const c10::OperatorHandle& handle, torch::jit::Stack* stack) {
  const c10::impl::ExcludeDispatchKeyGuard once(kInterceptingKey);
  // A thread that at::parallel_for or autograd starts may have the key too.
  Lender* lender = current_lender();
  if (lender == nullptr) return handle.callBoxed(stack);
  HostOperation(*lender, handle, *stack).run();
}

}  // namespace

void intercept_operators() {
  // It is never destroyed, since the dispatcher may go first.
  auto* library =
      new torch::Library(torch::Library::IMPL, "_", kInterceptingKey, __FILE__, __LINE__);
  library->fallback(torch::CppFunction::makeFromBoxedFunction<&run_on_host>());
}

}  // namespace workbook::pytorch
