// The memory that a program has asked for, of every kind, and what any address points into.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "device/memory_budget.hpp"
#include "runtime/server/poison.hpp"
#include "runtime/server/program_link.hpp"
#include "runtime/server/shared_file.hpp"

namespace workbook::runtime {

enum class MemoryKind { pageable, device, managed, pinned, registered };

struct ProgramAllocation {
  MemoryKind kind = MemoryKind::device;
  Address start = 0;
  std::uint64_t bytes = 0;
  std::string name;
  int call = 0;  ///< The call that allocated it; 0 for a `__managed__` variable.
  std::uint32_t flags = 0;
  /// Of managed and pinned memory, which both processes map; and of registered memory's mirror.
  SharedFile::Pages pages;
  std::span<std::byte> storage;
  /// Registered memory stays where it is. Kernels work on this copy, which is filled once one needs
  /// it. Copies leave their accesses on it too, so that races are found. 0 if there was no room.
  DevicePointer mirror = 0;
  ByteRange own_pages;  ///< The pages that hold nothing else, and so may be closed to the host.
  bool pooled = false;  ///< From cudaMallocAsync.
  std::uint64_t pitch = 0, row_bytes = 0;  ///< Of pitched memory.

  bool is_mapped() const { return kind == MemoryKind::managed || kind == MemoryKind::pinned; }
  /// Whether the host has written past its end, in what is left of its last page.
  bool was_overrun() const;
  /// Where the device has this address of the allocation.
  DevicePointer on_device(Address address) const {
    return kind == MemoryKind::registered ? mirror + (address - start) : address;
  }
  Address end() const { return start + bytes; }
  bool holds(Address address, std::uint64_t count) const {
    return address >= start && address - start <= bytes && count <= bytes - (address - start);
  }
};

class Allocations {
 public:
  Allocations(Device& device, SharedFile& file, ProgramLink& link)
      : device_(device),
        file_(file),
        link_(link),
        poisoned_(device),
        heap_(device.memory_budget(), "the host code's malloc, new and containers"),
        statics_(device.memory_budget(), "the host code's static arrays") {}
  Allocations(const Allocations&) = delete;
  Allocations& operator=(const Allocations&) = delete;
  /// Takes back from the device the storage that goes with the shared file.
  ~Allocations();

  /// Nothing when there is no room.
  std::optional<Address> allocate(MemoryKind kind, std::uint64_t bytes, const std::string& name,
                                  int call, std::uint32_t flags = 0);
  /// Maps `__managed__` variables into the program, for good. False when there is no room.
  bool manage(std::vector<Array> variables);
  /// False if it overlaps memory that CUDA knows already. `array` is the host array at `start`.
  bool register_range(Address start, std::uint64_t bytes, const std::string& name, int call,
                      std::uint32_t flags, HostExtent array);
  void release(Address start);
  /// Counts the program's own memory against the cap. Throws MemoryCapPassed.
  void charge_host(std::uint64_t heap_bytes, std::uint64_t static_bytes);
  ProgramAllocation& starting_at(Address start) { return allocations_.at(start); }
  PoisonedMemory& poisoned() { return poisoned_; }

  /// The live allocation of the program's own that holds `address`.
  const ProgramAllocation* allocation_at(Address address) const;
  /// Freed memory counts as `device`, since the host may not touch it either.
  MemoryKind kind_at(Address address) const;
  const std::map<Address, ProgramAllocation>& all() const { return allocations_; }

  /// Where kernels see an address in registered memory. Throws CallFailure.
  DevicePointer device_view(Address address);
  /// The reverse; any address that is not in a mirror stays as it is.
  Address host_view(Address address) const;
  /// Copy registered memory to its mirrors before a launch, and back after it.
  void fill_mirrors();
  void empty_mirrors(const std::vector<DevicePointer>& touched);

 private:
  bool share(ProgramAllocation& allocation, DevicePointer address);
  bool map_into_program(ProgramAllocation& allocation);

  Device& device_;
  SharedFile& file_;
  ProgramLink& link_;
  PoisonedMemory poisoned_;
  MemoryCharge heap_, statics_;
  std::map<Address, ProgramAllocation> allocations_;
  std::map<DevicePointer, Address> mirrored_;
};

}  // namespace workbook::runtime
