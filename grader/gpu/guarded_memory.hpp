// A GPU's allocations, poisoned and between guard zones: all that hardware lets us check.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "gpu/worker_process.hpp"

namespace workbook::gpu {

class GuardedMemory {
 public:
  explicit GuardedMemory(WorkerProcess& worker) : worker_(worker) {}

  std::optional<DevicePointer> allocate(std::uint64_t bytes, const std::string& name,
                                        std::uint32_t element_bytes);
  void add_variable(const Array& variable);
  void release(DevicePointer start);
  std::optional<Allocation> find(DevicePointer address) const;

  void write(DevicePointer to, std::span<const std::byte> from);
  void read(std::span<std::byte> to, DevicePointer from);

  /// The worker cannot map the host's storage, so the two are copied back and forth around work.
  void share_with_host(DevicePointer start, std::span<std::byte> storage);
  void fetch_from_host();
  /// Returns the allocations that the GPU changed.
  std::vector<DevicePointer> return_to_host();

  /// A finding for each allocation whose guard zones were written to since the last call.
  std::vector<Finding> broken_guards();
  std::vector<UnwrittenRange> unwritten(DevicePointer start);

 private:
  struct Piece {
    Allocation allocation;
    DevicePointer first = 0, end = 0;  ///< Of the mapping, guard zones included.
    std::uint32_t guard_word = 0;
    std::optional<std::span<std::byte>> host_storage;
  };

  std::string inspect(DevicePointer from, std::uint64_t bytes);
  std::vector<std::int64_t> overwritten_elements(const Piece& piece, DevicePointer from,
                                                 DevicePointer to);

  WorkerProcess& worker_;
  std::map<DevicePointer, Piece> pieces_;  ///< By the allocation's start.
  std::uint32_t allocated_ = 0;
};

}  // namespace workbook::gpu
