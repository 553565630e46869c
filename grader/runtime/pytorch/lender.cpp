#include "lender.hpp"

#include <ATen/ops/empty_strided.h>
#include <ATen/ops/zeros.h>
#include <c10/cuda/CUDAStream.h>

#include <algorithm>
#include <utility>

#include "attached.hpp"
#include "sending.hpp"

namespace workbook::pytorch {
namespace {

bool is_wholly_poison(Reach reach) {
  std::uint32_t poison = 0;
  runtime::workbook_poison(&poison, sizeof poison);
  if (reach.start % sizeof poison != 0 || reach.end - reach.start < sizeof poison) return false;
  const auto* words = reinterpret_cast<const std::uint32_t*>(reach.start);
  return std::all_of(words, words + (reach.end - reach.start) / sizeof poison,
                     [&](std::uint32_t each) { return each == poison; });
}

}  // namespace

LentTensor* Lender::entry_of(const c10::TensorImpl& tensor) {
  const auto found = std::ranges::find_if(loans_.tensors, [&](const LentTensor& lent) {
    return lent.tensor._unsafe_get_target() == &tensor;
  });
  return found == loans_.tensors.end() ? nullptr : &*found;
}

std::shared_ptr<Region> Lender::region_holding(const c10::TensorImpl& tensor) const {
  const Reach reach = reach_of(tensor);
  const auto found = std::ranges::find_if(
      loans_.regions,
      [&](const std::shared_ptr<Region>& region) { return reach.lies_in(*region); });
  return found == loans_.regions.end() ? nullptr : *found;
}

std::shared_ptr<Region> Lender::allocate(const c10::TensorImpl& first, Reach reach,
                                         std::size_t argument) {
  auto region = std::make_shared<Region>(
      Region{.start = reach.start, .end = reach.end, .element_bytes = first.itemsize()});
  const std::uint64_t offset = reach.start - word_of(host_storage_of(first).data());
  const Allocation wanted{reach.start,
                          reach.end - reach.start,
                          static_cast<std::uint32_t>(offset % kStorageAlignment),
                          static_cast<std::uint32_t>(first.itemsize()),
                          static_cast<std::uint32_t>(argument),
                          c10::isIntegralType(first.dtype().toScalarType(), true)};
  send(Message::allocate, {word_of(&wanted), word_of(&region->device)});
  return loans_.regions.emplace_back(std::move(region));
}

LentTensor& Lender::lend_in(c10::TensorImpl& tensor, const std::shared_ptr<Region>& region) {
  const c10::Storage host = host_storage_of(tensor);
  if (region && std::ranges::none_of(region->storages, [&](const auto& known) {
        return known.first.is_alias_of(host);
      })) {
    region->storages.emplace_back(host, host.data());
  }
  if (LentTensor* known = entry_of(tensor); known != nullptr && !known->is_active())
    known->tensor.reset();
  LentTensor* lent = entry_of(tensor);
  if (lent == nullptr) {
    lent = &loans_.tensors.emplace_back(
        LentTensor{decltype(LentTensor::tensor)(StrongTensor::reclaim_copy(&tensor))});
  }
  lent->stand_in = make_stand_in({host, region});
  if (!is_suspended_) turn_to_device(tensor, lent->stand_in);
  return *lent;
}

void Lender::begin(Loans earlier, Tensors arguments) {
  loans_ = std::move(earlier);
  std::erase_if(arguments, [](const auto* each) { return !can_be_lent(*each); });
  for (c10::TensorImpl* moving : loans_.wake(arguments)) arguments.push_back(moving);
  lend_arguments(arguments);
  resume();
}

void Lender::lend_arguments(const Tensors& arguments) {
  Tensors sorted = arguments;
  std::erase_if(sorted,
                [](const auto* each) { return !can_be_lent(*each) || is_on_device(*each); });
  std::ranges::stable_sort(sorted, {}, [](const auto* each) { return reach_of(*each).start; });
  for (auto first = sorted.begin(); first != sorted.end();) {
    Reach all = reach_of(**first);
    auto last = std::next(first);
    for (; last != sorted.end() && reach_of(**last).start < all.end; ++last)
      all.end = std::max(all.end, reach_of(**last).end);
    std::shared_ptr<Region> region = region_holding(**first);
    const bool is_new = all.start != all.end && (!region || !all.lies_in(*region));
    if (is_new) {
      const auto place = std::ranges::find(arguments, *first) - arguments.begin();
      region = allocate(**first, all, place + 1);
      move_bytes(Message::upload, *region, all);
    }
    const bool claims = is_new || (region && region->has_gaps);
    for (; first != last; ++first) {
      c10::TensorImpl& tensor = **first;
      LentTensor& lent = lend_in(tensor, region);
      lent.outside_references = lent.tensor.use_count();
      lent.is_argument = true;
      if (!region) continue;
      lent.is_output_argument = is_wholly_poison(reach_of(tensor));
      if (!claims) continue;
      const Layout layout = layout_of(tensor);
      send(Message::claim, {word_of(&layout)});
      region->has_gaps = region->has_gaps || !tensor.is_non_overlapping_and_dense();
    }
  }
}

void Lender::lend_result(c10::TensorImpl& tensor, Content content) {
  if (!can_be_lent(tensor)) return;
  std::shared_ptr<Region> region = region_holding(tensor);
  if (const Reach reach = reach_of(tensor); !region && reach.start != reach.end) {
    loans_.release_unused();
    region = allocate(tensor, reach, 0);
    if (content == Content::from_host) move_bytes(Message::upload, *region, reach);
  }
  lend_in(tensor, region);
}

void Lender::lend_if_view(c10::TensorImpl& tensor) {
  if (can_be_lent(tensor) && (tensor.numel() == 0 || region_holding(tensor)))
    lend_result(tensor, Content::unwritten);
}

void Lender::lend_borrowed(c10::TensorImpl& tensor, std::uint64_t device) {
  const auto [start, end] = reach_of(tensor);
  if (start == end) return lend_result(tensor, Content::unwritten);
  lend_in(tensor,
          loans_.regions.emplace_back(std::make_shared<Region>(Region{start, end, device, true})));
}

void Lender::adopt(c10::TensorImpl& tensor) {
  const LentTensor* known = entry_of(tensor);
  if (is_on_device(tensor) && (known == nullptr || !known->is_active()))
    lend_in(tensor, std::shared_ptr(loan_of(tensor.unsafe_storage())->region));
}

void Lender::suspend() {
  is_suspended_ = true;
  for (LentTensor& lent : loans_.tensors) {
    if (!lent.is_active()) continue;
    c10::TensorImpl& tensor = lent.impl();
    if (is_on_device(tensor)) lent.stand_in = tensor.unsafe_storage();
    turn_to_host(tensor);
  }
}

void Lender::resume() {
  is_suspended_ = is_recording = false;
  Tensors moved;  // As by resize_ and set_.
  for (const LentTensor& lent : loans_.tensors) {
    if (!lent.is_active()) continue;
    c10::TensorImpl& tensor = lent.impl();
    const Loan& loan = *loan_of(lent.stand_in);
    const Reach reach = reach_of(tensor);
    if (loan.host.is_alias_of(host_storage_of(tensor)) &&
        (reach.start == reach.end || (loan.region && reach.lies_in(*loan.region)))) {
      turn_to_device(tensor, lent.stand_in);
    } else {
      moved.push_back(&tensor);
    }
  }
  for (c10::TensorImpl* tensor : moved) lend_result(*tensor, Content::from_host);
}

Layout Lender::layout_of(const c10::TensorImpl& tensor) {
  Layout layout{region_holding(tensor)->on_device(reach_of(tensor).start),
                static_cast<std::uint32_t>(tensor.itemsize()),
                0,
                {}};
  for (std::int64_t i = 0; i < tensor.dim(); ++i) {
    const Layout::Dimension dimension{static_cast<std::uint64_t>(tensor.size(i)),
                                      static_cast<std::uint64_t>(tensor.stride(i))};
    if (dimension.size > 1 && dimension.stride > 0) layout.dimensions[layout.rank++] = dimension;
  }
  return layout;
}

void Lender::move(Message message, const c10::TensorImpl& tensor) {
  if (const auto region = region_holding(tensor)) move_bytes(message, *region, reach_of(tensor));
}

void Lender::download(const c10::TensorImpl& tensor) { move(Message::download, tensor); }

void Lender::upload(const c10::TensorImpl& tensor) { move(Message::upload, tensor); }

void Lender::check_written(const c10::TensorImpl& tensor, Use use, const char* operator_name) {
  if (!region_holding(tensor)) return;
  const Layout layout = layout_of(tensor);
  send(Message::check_written,
       {word_of(&layout), static_cast<std::uint64_t>(use), word_of(operator_name)});
}

at::Tensor Lender::unwritten_in(const at::Tensor& tensor) {
  const c10::TensorImpl& impl = *tensor.unsafeGetTensorImpl();
  if (!region_holding(impl)) return {};
  const Layout layout = layout_of(impl);
  const at::Tensor flags = at::empty_strided(tensor.sizes(), tensor.strides(), at::kBool);
  bool any = false;
  send(Message::get_unwritten, {word_of(&layout), word_of(flags.data_ptr()), word_of(&any)});
  return any ? flags : at::Tensor();
}

void Lender::set_unwritten(const at::Tensor& tensor, const at::Tensor& flags) {
  const c10::TensorImpl& impl = *tensor.unsafeGetTensorImpl();
  if (!region_holding(impl)) return;
  const Layout layout = layout_of(impl);
  const auto [start, end] = reach_of(impl);
  const at::Tensor all =
      at::zeros(static_cast<std::int64_t>((end - start) / impl.itemsize()), at::kBool);
  all.as_strided(tensor.sizes(), tensor.strides()).copy_(flags);
  send(Message::set_unwritten, {word_of(&layout), word_of(all.data_ptr())});
}

void Lender::pin(const at::Tensor& tensor) {
  const c10::Storage& storage = tensor.storage();
  if (storage.nbytes() != 0 &&
      cudaHostRegister(storage.mutable_data(), storage.nbytes(), 0) == cudaSuccess)
    pinned_.push_back(storage);
}

void Lender::check_outputs(const Tensors& results) {
  const auto is_in_argument = [&](const LentTensor& lent) {
    return std::ranges::any_of(loans_.tensors, [&](const LentTensor& other) {
      return other.is_argument && other.region() == lent.region();
    });
  };
  for (const LentTensor& lent : loans_.tensors) {
    if (!lent.is_active()) continue;
    // An argument may be filled in over several calls, and a second result may say how much of the
    // first is in use.
    if (lent.is_output_argument) {
      check_written(lent.impl(), Use::output_argument);
    } else if (std::ranges::count(results, &lent.impl()) != 0 && !is_in_argument(lent)) {
      check_written(lent.impl(), results.size() == 1 ? Use::only_result : Use::result);
    }
  }
}

Loans Lender::end(const Tensors& results, bool has_returned) noexcept {
  for (c10::TensorImpl* result : results) {
    if (result != nullptr) adopt(*result);
  }
  suspend();
  despite_refusal([&] { send(Message::end_work); });
  if (has_returned) despite_refusal([&] { check_outputs(results); });
  loans_.release_unused();
  despite_refusal([&] {
    send(Message::bring_back, {word_of(c10::cuda::getCurrentCUDAStream().stream())});
    for (const std::shared_ptr<Region>& region : loans_.regions) {
      if (region->is_borrowed) move_bytes(Message::download, *region, {region->start, region->end});
    }
  });
  for (const c10::Storage& storage : pinned_) cudaHostUnregister(storage.mutable_data());
  loans_.rest(results);
  return std::move(loans_);
}

}  // namespace workbook::pytorch
