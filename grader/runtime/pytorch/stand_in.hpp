// Turns one tensor from the CPU to the device and back, in place, so that it keeps its identity.
#pragma once

#include <c10/core/TensorImpl.h>

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace workbook::pytorch {

/// A range of host memory, and its array on the device.
struct Region {
  std::uintptr_t start = 0, end = 0;
  std::uint64_t device = 0;
  bool is_borrowed = false;  ///< The array is not ours: see from_blob.
  bool has_gaps = false;     ///< Between the elements of the arguments that lie in it.
  std::size_t element_bytes = 0;
  /// With where each had its data then.
  std::vector<std::pair<c10::Storage, const void*>> storages{};
  std::size_t hash = 0;  ///< Of the host's bytes, as the last call left them.

  std::uint64_t on_device(std::uintptr_t host) const { return device + (host - start); }
};

/// What a stand-in for a storage knows.
struct Loan {
  c10::Storage host;
  std::shared_ptr<Region> region;  ///< Null for a tensor with no elements.
};

/// From a tensor's first element to the end of its last, in host memory.
struct Reach {
  std::uintptr_t start = 0, end = 0;

  bool lies_in(const Region& region) const { return start >= region.start && end <= region.end; }
  bool meets(const Region& region) const { return start < region.end && end > region.start; }
};

c10::Storage make_stand_in(Loan loan);
/// Null for any other storage.
const Loan* loan_of(const c10::Storage& storage);

/// Whether it is a plain CPU tensor, or a lent one.
bool can_be_lent(const c10::TensorImpl& tensor);
bool is_on_device(const c10::TensorImpl& tensor);
const c10::Storage& host_storage_of(const c10::TensorImpl& tensor);
Reach reach_of(const c10::TensorImpl& tensor);

void turn_to_device(c10::TensorImpl& tensor, const c10::Storage& stand_in);
/// Does nothing to a tensor that is not on the device.
void turn_to_host(c10::TensorImpl& tensor);

}  // namespace workbook::pytorch
