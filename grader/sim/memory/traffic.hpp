// What a warp's access would cost on a GPU: sectors of global memory, and conflicts of banks.
#pragma once

#include <cstdint>

#include "sim/memory/footprint.hpp"

namespace workbook::sim {

constexpr std::uint32_t kSectorBytes = 32;
constexpr std::uint32_t kBanks = 32, kBankBytes = 4;

std::uint32_t count_sectors(const Footprint& footprint);
/// The passes that it takes beyond the fewest that its width allows.
std::uint32_t count_bank_conflicts(const Footprint& footprint, std::uint32_t bytes);

/// `new_request` is false for the further arrays of one instruction.
inline void count_traffic(Counters& counters, const MemoryForm& form, const Footprint& footprint,
                          bool new_request) {
  const std::uint64_t lanes = lane_count(footprint.lanes), elements = lanes * form.elements;
  const std::uint64_t requests = new_request ? 1 : 0;
  const bool load = form.type == AccessType::load;
  const MemorySpace space = footprint.region->array.space;
  if (form.type == AccessType::atomic) {
    (space == MemorySpace::shared ? counters.shared_atomics : counters.global_atomics) += lanes;
  } else if (space == MemorySpace::shared) {
    (load ? counters.shared_load_elements : counters.shared_store_elements) += elements;
    (load ? counters.shared_load_requests : counters.shared_store_requests) += requests;
    if (!footprint.contiguous && footprint.highest - footprint.lowest > (kBanks - 1) * kBankBytes) {
      (load ? counters.shared_load_conflicts : counters.shared_store_conflicts) +=
          count_bank_conflicts(footprint, form.bytes());
    }
  } else if (space == MemorySpace::global) {
    (load ? counters.global_load_elements : counters.global_store_elements) += elements;
    (load ? counters.global_load_requests : counters.global_store_requests) += requests;
    (load ? counters.global_load_bytes : counters.global_store_bytes) += lanes * form.bytes();
    (load ? counters.global_load_sectors : counters.global_store_sectors) +=
        count_sectors(footprint);
  } else if (footprint.region->kind == Region::Kind::parameters) {
    return;
  } else if (space == MemorySpace::constant) {
    counters.constant_load_elements += elements;
  } else {
    (load ? counters.local_load_elements : counters.local_store_elements) += elements;
  }
}

}  // namespace workbook::sim
