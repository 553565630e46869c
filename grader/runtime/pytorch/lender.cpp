#include "lender.hpp"

#include <c10/cuda/CUDAStream.h>

#include <algorithm>
#include <set>
#include <utility>

#include "attached.hpp"

namespace workbook::pytorch {
namespace {

std::uint64_t word_of(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

void move_bytes(Message message, const Region& region, Reach reach) {
  send(message, {region.on_device(reach.start), reach.start, reach.end - reach.start,
                 word_of(c10::cuda::getCurrentCUDAStream().stream())});
}

const std::shared_ptr<Region>& region_of(const LentTensor& lent) {
  return loan_of(lent.stand_in)->region;
}

bool is_wholly_poison(Reach reach) {
  std::uint32_t poison = 0;
  runtime::workbook_poison(&poison, sizeof poison);
  if (reach.start % sizeof poison != 0 || reach.end - reach.start < sizeof poison) return false;
  const auto* words = reinterpret_cast<const std::uint32_t*>(reach.start);
  return std::all_of(words, words + (reach.end - reach.start) / sizeof poison,
                     [&](std::uint32_t each) { return each == poison; });
}

/// The grader has a finding for whatever it refuses.
template <typename Step>
void despite_refusal(const Step& step) noexcept {
  try {
    step();
  } catch (const c10::Error&) {
    return;
  }
}

}  // namespace

void send(Message message, const std::uint64_t (&arguments)[5]) {
  const int error = runtime::workbook_send(static_cast<std::uint64_t>(message), arguments);
  TORCH_CHECK(error == cudaSuccess, "CUDA error: ", cudaGetErrorString(cudaError_t(error)));
}

LentTensor* Lender::entry_of(const c10::TensorImpl& tensor) {
  const auto found = std::ranges::find_if(loans_.tensors, [&](const LentTensor& lent) {
    return lent.tensor._unsafe_get_target() == &tensor;
  });
  return found == loans_.tensors.end() ? nullptr : &*found;
}

std::shared_ptr<Region> Lender::region_holding(const c10::TensorImpl& tensor) const {
  const Reach reach = reach_of(tensor);
  const auto found = std::ranges::find_if(
      loans_.regions, [&](const std::shared_ptr<Region>& region) { return reach.lies_in(*region); });
  return found == loans_.regions.end() ? nullptr : *found;
}

// As PyTorch's allocator does, a freed tensor's memory goes only when more is needed. Until then a
// pointer to it still works.
void Lender::release_unused() {
  std::erase_if(loans_.tensors, [](const LentTensor& lent) { return lent.tensor.expired(); });
  std::erase_if(loans_.regions, [](const std::shared_ptr<Region>& region) {
    if (region.use_count() > 1) return false;
    if (!region->is_borrowed) despite_refusal([&] { send(Message::release, {region->device}); });
    return true;
  });
}

std::shared_ptr<Region> Lender::allocate(const c10::TensorImpl& first, std::uintptr_t start,
                                         std::uintptr_t end, std::size_t argument) {
  auto region = std::make_shared<Region>(Region{start, end});
  const std::uint64_t skew = (start - word_of(host_storage_of(first).data())) % kStorageAlignment;
  send(Message::allocate,
       {word_of(&region->device), end - start, skew, first.itemsize(), argument});
  return loans_.regions.emplace_back(std::move(region));
}

LentTensor& Lender::lend_in(c10::TensorImpl& tensor, const std::shared_ptr<Region>& region) {
  const c10::Storage host = host_storage_of(tensor);
  if (region && std::ranges::none_of(region->storages,
                                     [&](const auto& known) { return known.is_alias_of(host); })) {
    region->storages.push_back(host);
  }
  LentTensor* lent = entry_of(tensor);
  if (lent == nullptr) {
    using Strong = c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;
    lent = &loans_.tensors.emplace_back(
        LentTensor{decltype(LentTensor::tensor)(Strong::reclaim_copy(&tensor)), {}});
  }
  lent->stand_in = make_stand_in({host, region});
  if (!is_suspended_) turn_to_device(tensor, lent->stand_in);
  return *lent;
}

void Lender::begin(Loans kept, const Tensors& arguments) {
  loans_ = std::move(kept);
  Tensors all = arguments;
  for (LentTensor& lent : loans_.tensors) {
    if (lent.tensor.use_count() <= lent.outside_references) lent.tensor.reset();
  }
  // A kept tensor stays where it is, since the extension may have kept its address too. It moves
  // if an argument overlaps it in another way.
  for (LentTensor& lent : loans_.tensors) {
    const std::shared_ptr<Region>& region = region_of(lent);
    const bool moves = region && std::ranges::any_of(arguments, [&](const auto* argument) {
                         const Reach reach = reach_of(*argument);
                         return reach.meets(*region) && !reach.lies_in(*region);
                       });
    if (!moves || lent.tensor.expired()) continue;
    all.push_back(lent.tensor._unsafe_get_target());
    lent.stand_in = make_stand_in({loan_of(lent.stand_in)->host, nullptr});
  }
  release_unused();
  for (const std::shared_ptr<Region>& region : loans_.regions) {
    if (!region->is_borrowed) move_bytes(Message::upload, *region, {region->start, region->end});
  }
  lend_arguments(all);
  resume();
}

void Lender::lend_arguments(const Tensors& arguments) {
  Tensors sorted = arguments;
  std::erase_if(sorted, [](const auto* each) { return !can_be_lent(*each) || is_on_device(*each); });
  std::ranges::stable_sort(sorted, {}, [](const auto* each) { return reach_of(*each).start; });
  for (auto first = sorted.begin(); first != sorted.end();) {
    Reach all = reach_of(**first);
    auto last = std::next(first);
    for (; last != sorted.end() && reach_of(**last).start < all.end; ++last)
      all.end = std::max(all.end, reach_of(**last).end);
    std::shared_ptr<Region> region = region_holding(**first);
    if (all.start != all.end && (!region || !all.lies_in(*region))) {
      const auto place = std::ranges::find(arguments, *first) - arguments.begin();
      region = allocate(**first, all.start, all.end, place + 1);
      move_bytes(Message::upload, *region, all);
      region->is_claimed = true;
    }
    for (; first != last; ++first) {
      c10::TensorImpl& tensor = **first;
      const bool is_new = entry_of(tensor) == nullptr;
      LentTensor& lent = lend_in(tensor, region);
      if (is_new) lent.outside_references = lent.tensor.use_count();
      if (!region) continue;
      lent.is_output_argument = is_wholly_poison(reach_of(tensor));
      const Layout layout = layout_of(tensor);
      if (region->is_claimed) send(Message::claim, {word_of(&layout)});
    }
  }
}

void Lender::lend_result(c10::TensorImpl& tensor, Content content) {
  if (!can_be_lent(tensor)) return;
  std::shared_ptr<Region> region = region_holding(tensor);
  if (const Reach reach = reach_of(tensor); !region && reach.start != reach.end) {
    release_unused();
    region = allocate(tensor, reach.start, reach.end, 0);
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
  if (is_on_device(tensor) && entry_of(tensor) == nullptr)
    lend_in(tensor, std::shared_ptr(loan_of(tensor.unsafe_storage())->region));
}

void Lender::suspend() {
  is_suspended_ = true;
  for (LentTensor& lent : loans_.tensors) {
    if (lent.tensor.expired()) continue;
    c10::TensorImpl& tensor = *lent.tensor._unsafe_get_target();
    if (is_on_device(tensor)) lent.stand_in = tensor.unsafe_storage();
    turn_to_host(tensor);
  }
}

void Lender::resume() {
  is_suspended_ = is_recording = false;
  Tensors moved;  // As by resize_ and set_.
  for (const LentTensor& lent : loans_.tensors) {
    if (lent.tensor.expired()) continue;
    c10::TensorImpl& tensor = *lent.tensor._unsafe_get_target();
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
                static_cast<std::uint32_t>(tensor.itemsize()), 0, {}};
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

void Lender::check_outputs(const Tensors& results) {
  for (const LentTensor& lent : loans_.tensors) {
    if (lent.tensor.expired()) continue;
    const c10::TensorImpl& tensor = *lent.tensor._unsafe_get_target();
    const std::shared_ptr<Region>& region = region_of(lent);
    // An argument may be filled in over several calls, and a second result may say how much of the
    // first is in use.
    if (lent.is_output_argument) {
      check_written(tensor, Use::output_argument);
    } else if (region && !region->is_claimed && std::ranges::count(results, &tensor) != 0) {
      check_written(tensor, results.size() == 1 ? Use::only_result : Use::result);
    }
  }
}

void Lender::forget_all_but_kept(const Tensors& results) {
  const auto is_result = [&](const LentTensor& lent) {
    return std::ranges::count(results, lent.tensor._unsafe_get_target()) != 0;
  };
  // A view that is returned keeps its base alive, which says nothing of the extension.
  std::set<const Region*> returned;
  for (LentTensor& lent : loans_.tensors) {
    if (!is_result(lent)) continue;
    returned.insert(region_of(lent).get());
    lent.outside_references = std::max<std::size_t>(lent.outside_references, 1);
  }
  for (LentTensor& lent : loans_.tensors) {
    lent.is_output_argument = false;
    if (lent.tensor.use_count() <= lent.outside_references ||
        (!is_result(lent) && returned.contains(region_of(lent).get())))
      lent.tensor.reset();
  }
}

Loans Lender::end(const Tensors& results, bool has_returned) noexcept {
  for (c10::TensorImpl* result : results) {
    if (result != nullptr) adopt(*result);
  }
  suspend();
  despite_refusal([&] { send(Message::end_work); });
  if (has_returned) despite_refusal([&] { check_outputs(results); });
  std::set<const Region*> live;
  for (const LentTensor& lent : loans_.tensors) {
    const Region* region = region_of(lent).get();
    if (lent.tensor.expired() || region == nullptr || !live.insert(region).second) continue;
    despite_refusal([&] {
      move_bytes(region->is_borrowed ? Message::download : Message::bring_back, *region,
                 {region->start, region->end});
    });
  }
  forget_all_but_kept(results);
  release_unused();
  return std::move(loans_);
}

}  // namespace workbook::pytorch
