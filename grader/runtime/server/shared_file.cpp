#include "runtime/server/shared_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "storage/error.hpp"

namespace workbook::runtime {

std::uint64_t page_bytes() { return getpagesize(); }
Address page_start(Address address) { return address & ~(page_bytes() - 1); }
Address page_end(Address address) { return page_start(address + page_bytes() - 1); }

SharedFile::SharedFile(std::uint64_t capacity)
    : file_(memfd_create("cuda-workbook", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
  const std::uint64_t bytes = sizeof(Window) + page_end(capacity);
  void* start = MAP_FAILED;
  if (file_ && ftruncate(file_.get(), static_cast<off_t>(bytes)) == 0 &&
      fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0) {
    start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  }
  if (start == MAP_FAILED) {
    throw Error(fmt::format("cannot share memory with the program: {}", std::strerror(errno)));
  }
  mapping_ = {static_cast<std::byte*>(start), bytes};
  free_[sizeof(Window)] = page_end(capacity);
}

SharedFile::~SharedFile() { munmap(mapping_.data(), mapping_.size()); }

std::optional<SharedFile::Pages> SharedFile::take(std::uint64_t bytes) {
  if (bytes == 0 || bytes > mapping_.size()) return std::nullopt;
  bytes = page_end(bytes);
  const auto fit = std::find_if(free_.begin(), free_.end(),
                                [bytes](const auto& range) { return range.second >= bytes; });
  if (fit == free_.end()) return std::nullopt;
  const auto [offset, size] = *fit;
  free_.erase(fit);
  if (size > bytes) free_[offset + bytes] = size - bytes;
  return Pages{offset, mapping_.subspan(offset, bytes)};
}

void SharedFile::give_back(const Pages& pages) {
  if (madvise(pages.bytes.data(), pages.bytes.size(), MADV_REMOVE) != 0) {
    std::memset(pages.bytes.data(), 0, pages.bytes.size());
  }
  const auto join_with_next = [this](auto range) {
    const auto next = std::next(range);
    if (next == free_.end() || range->first + range->second != next->first) return;
    range->second += next->second;
    free_.erase(next);
  };
  const auto range = free_.emplace(pages.offset, pages.bytes.size()).first;
  join_with_next(range);
  if (range != free_.begin()) join_with_next(std::prev(range));
}

}  // namespace workbook::runtime
