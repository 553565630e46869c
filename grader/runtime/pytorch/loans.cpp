#include "loans.hpp"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "sending.hpp"

namespace workbook::pytorch {
namespace {

using State = LentTensor::State;

/// Each call compares what rests with the host's memory.
constexpr std::size_t kMostRestingTensors = 256, kMostRestingBytes = 16 << 20;

std::size_t hash_of(const Region& region) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(region.start), region.end - region.start});
}

/// Whether `lent` can go on in its region, though Python may have resized it, and though it may
/// overlap `arguments`. One that only rests must not widen an argument's bounds.
bool can_stay(const LentTensor& lent, const Tensors& arguments) {
  const Region& region = *lent.region();
  const auto fits = [&](const c10::TensorImpl* argument) {
    const Reach reach = reach_of(*argument);
    if (!reach.meets(region)) return true;
    if (lent.state == State::kept) return reach.lies_in(region);
    return reach.start == region.start && reach.end == region.end && !region.has_gaps &&
           !region.is_borrowed && argument->is_non_overlapping_and_dense() &&
           argument->itemsize() == region.element_bytes;
  };
  return std::ranges::all_of(region.storages,
                             [](const auto& each) { return each.first.data() == each.second; }) &&
         std::ranges::all_of(arguments, fits);
}

/// A view holds a reference to its base.
std::size_t views_of(const c10::TensorImpl& base, const Tensors& results) {
  return std::ranges::count_if(results, [&](c10::TensorImpl* result) {
    if (result == nullptr) return false;
    const at::TensorBase view(StrongTensor::reclaim_copy(result));
    return view.is_view() && view._base().unsafeGetTensorImpl() == &base;
  });
}

}  // namespace

Tensors Loans::wake(const Tensors& arguments) {
  Tensors moving;
  for (LentTensor& lent : tensors) {
    if (lent.tensor.expired() || !lent.region() || can_stay(lent, arguments)) continue;
    if (lent.state == State::kept) moving.push_back(&lent.impl());
    lent.stand_in = make_stand_in({loan_of(lent.stand_in)->host, nullptr});
  }
  release_unused();
  for (const std::shared_ptr<Region>& region : regions) {
    const auto meets = [&](const auto* argument) { return reach_of(*argument).meets(*region); };
    if (!region->is_borrowed &&
        (std::ranges::any_of(arguments, meets) || hash_of(*region) != region->hash))
      move_bytes(Message::upload, *region, {region->start, region->end});
  }
  return moving;
}

void Loans::rest(const Tensors& results) {
  std::set<const Region*> resting;
  std::size_t count = 0, bytes = 0;
  for (auto lent = tensors.rbegin(); lent != tensors.rend(); ++lent) {
    if (lent->tensor.expired()) continue;
    lent->is_argument = lent->is_output_argument = false;
    if (lent->state == State::in_call) {
      const bool is_result = std::ranges::count(results, &lent->impl()) != 0;
      const std::size_t outside = std::max<std::size_t>(lent->outside_references, is_result) +
                                  views_of(lent->impl(), results);
      lent->state = lent->tensor.use_count() > outside ? State::kept : State::resting;
    }
    if (lent->state == State::kept) continue;
    const Region* region = lent->region().get();
    const std::size_t more =
        region == nullptr || resting.contains(region) ? 0 : region->end - region->start;
    if (region == nullptr || region->is_borrowed || count == kMostRestingTensors ||
        bytes + more > kMostRestingBytes) {
      lent->tensor.reset();
      continue;
    }
    resting.insert(region);
    bytes += more;
    ++count;
  }
  release_unused();
  for (const std::shared_ptr<Region>& region : regions) region->hash = hash_of(*region);
}

void Loans::release_unused() {
  std::erase_if(tensors, [](const LentTensor& lent) { return lent.tensor.expired(); });
  std::erase_if(regions, [](const std::shared_ptr<Region>& region) {
    if (region.use_count() > 1) return false;
    if (!region->is_borrowed) despite_refusal([&] { send(Message::release, {region->device}); });
    return true;
  });
}

}  // namespace workbook::pytorch
