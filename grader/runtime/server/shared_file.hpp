// The memory file that the grader shares with the program: the window, then pinned memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "runtime/protocol.hpp"
#include "storage/descriptor.hpp"

namespace workbook::runtime {

std::uint64_t page_bytes();
Address page_start(Address address);
Address page_end(Address address);

/// The program can change any byte of it at any time, but not its size.
class SharedFile {
 public:
  struct Pages {
    std::uint64_t offset = 0;
    std::span<std::byte> bytes;
  };

  /// Untouched pages cost nothing. Throws Error.
  explicit SharedFile(std::uint64_t capacity);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  int descriptor() const { return file_.get(); }
  Window& window() { return *reinterpret_cast<Window*>(mapping_.data()); }

  /// Whole pages of zeros; nothing when there is no room.
  std::optional<Pages> take(std::uint64_t bytes);
  void give_back(const Pages& pages);

 private:
  Descriptor file_;
  std::span<std::byte> mapping_;
  std::map<std::uint64_t, std::uint64_t> free_;  ///< From offset to size.
};

}  // namespace workbook::runtime
