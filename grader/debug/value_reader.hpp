// Reads a value of a source type from a stopped thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "debug/debug_module.hpp"
#include "device/debugger.hpp"

namespace workbook::debug {

/// An array with more elements than this is left out.
constexpr std::uint64_t kMostShownElements = 64;

class ValueReader {
 public:
  /// The local variable that an address lies in, and how many bytes into it.
  using LocalNamer =
      std::function<std::optional<std::pair<std::string, std::int64_t>>(DevicePointer)>;
  /// For each name, where the arrays of that name start, in the order in which they were shown.
  using Namesakes = std::map<std::string, std::vector<DevicePointer>>;

  ValueReader(const DebugModule& module, const StoppedWarp& warp, std::uint32_t lane,
              LocalNamer name_local = {}, Namesakes* namesakes = nullptr)
      : module_(module),
        warp_(warp),
        lane_(lane),
        name_local_(std::move(name_local)),
        namesakes_(namesakes) {}

  /// Each is unset if no part of it has been written. A reference gives what it refers to.
  SourceValue in_memory(dwarf::TypeId type, DevicePointer address);
  SourceValue in_bytes(dwarf::TypeId type, std::span<const std::byte> bytes);
  /// What a pointer of this type, with these bits, points to.
  SourceValue pointed_to(dwarf::TypeId pointer, DevicePointer address);

 private:
  /// Memory from `address` on, or else `bytes`.
  struct Storage {
    DevicePointer address = 0;
    std::span<const std::byte> bytes;
  };

  SourceValue whole(dwarf::TypeId type, const Storage& storage);
  SourceValue read(dwarf::TypeId id, const Storage& storage, std::uint64_t offset, int depth);
  SourceValue read_record(const dwarf::Type& type, const Storage& storage, std::uint64_t offset,
                          int depth);
  std::optional<std::uint64_t> bits_at(const Storage& storage, std::uint64_t offset,
                                       std::uint64_t bytes) const;
  SourceValue scalar(const dwarf::Type& type, std::uint64_t bits, std::uint32_t width) const;
  std::string pointer_text(const dwarf::Type& type, DevicePointer address) const;

  const DebugModule& module_;
  const StoppedWarp& warp_;
  std::uint32_t lane_;
  LocalNamer name_local_;
  Namesakes* namesakes_;
  std::int64_t parts_left_ = 0;
};

}  // namespace workbook::debug
