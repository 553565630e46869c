// Which bytes of global memory some threads have touched, and which they have written: two bits a
// byte, in small pages that exist only where something is claimed.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "device/probe.hpp"
#include "sim/base/chunked_list.hpp"
#include "sim/base/lanes.hpp"

namespace workbook::sim {

class ByteClaims {
 public:
  enum class Action : std::uint8_t { test, add, test_and_add };

  /// True if it tests, and some of the bytes conflict with a claim.
  template <Action What>
  bool apply(DevicePointer address, std::uint32_t bytes, bool write) {
    std::uint64_t conflicts = 0;
    for (const DevicePointer end = address + bytes; address < end; address = (address | 63) + 1) {
      Page* const page = address / kPageBytes == latest_key_
                             ? latest_
                             : find(address / kPageBytes, What != Action::test);
      if (page == nullptr) continue;
      const std::uint32_t word = address % kPageBytes / 64;
      const std::uint64_t mask = low_bits(std::min<std::uint64_t>(end - address, 64))
                                 << address % 64;
      conflicts |= (write ? page->touched : page->written)[word] & mask;
      if constexpr (What != Action::test) {
        page->touched[word] |= mask;
        page->written[word] |= write ? mask : 0;
      }
    }
    return What != Action::add && conflicts != 0;
  }

  /// Takes over the claims of `other`, which is left empty. True if any of them conflicts.
  bool absorb(ByteClaims& other);
  void clear();

 private:
  static constexpr std::uint64_t kPageBytes = 512;

  struct Page {
    std::array<std::uint64_t, kPageBytes / 64> touched, written;
    std::uint64_t key;
    std::uint32_t slot;
  };
  struct Slot {
    std::uint64_t key = 0;
    Page* page = nullptr;
  };

  std::uint32_t first_slot_of(std::uint64_t key) const {
    return key * 0x9e37'79b9'7f4a'7c15 >> shift_;
  }
  std::uint32_t slot_of(std::uint64_t key) const {
    std::uint32_t slot = first_slot_of(key);
    while (slots_[slot].key != key && slots_[slot].key != 0)
      slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }
  Page* find(std::uint64_t key, bool adds) {
    const Slot& slot = slots_[slot_of(key)];
    if (slot.key == 0 && !adds) return nullptr;
    latest_key_ = key;
    return latest_ = slot.key != 0 ? slot.page : add(key);
  }
  Page* add(std::uint64_t key);

  ChunkedList<Page> pages_;
  std::vector<Slot> slots_ = std::vector<Slot>(256);
  int shift_ = 64 - 8;
  std::uint64_t latest_key_ = 0;
  Page* latest_ = nullptr;
};

}  // namespace workbook::sim
