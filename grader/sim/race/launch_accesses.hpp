// All that one launch did to global memory, array by array. It stands in for the shadow's tables:
// later work that is not ordered after the launch is judged against it.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "sim/race/access_log.hpp"
#include "sim/race/byte_claims.hpp"

namespace workbook::sim {

class ArrayAccesses {
 public:
  explicit ArrayAccesses(const Array& array) : address_(array.address), array_bytes_(array.bytes) {}

  /// What a batch of blocks did.
  struct Part {
    AccessLog log;
    ReachByKind reach;
    Reach distant;
    std::size_t logged_bytes = 0;  ///< With what has been folded.
    bool has_folded = false;
  };

  void add(Part part);
  /// Irregular accesses take less room as one accessor for each element. Any thread may do this.
  void fold(AccessLog& log);
  /// Whether the logs have grown so large that further ones should be folded.
  bool is_irregular() const { return is_irregular_; }

  const ReachByKind& reach() const { return reach_; }
  bool is_read() const;
  bool is_written() const;
  std::size_t bytes() const;

  /// Whether atomics lie among plain accesses, which claims do not follow.
  bool mixes_atomics() const;
  /// Whether a distant read may meet a write, all of which are in `claims`.
  bool may_read_writes(ByteClaims& claims) const;

  struct Found {
    Accessor accessor;  ///< Its thread counts from the launch's first.
    AccessKind kind;
    std::uint64_t offset;
  };
  /// An access to these bytes that conflicts with one of `kind`. Writes come first.
  std::optional<Found> conflicting(AccessKind kind, Reach bytes);

 private:
  /// By kind and shift. A cell has its lowest thread and site, plus one.
  using Tables = std::map<std::pair<AccessKind, std::uint32_t>, ZeroedBuffer<std::uint64_t>>;

  std::uint64_t* table_for(const AccessRun& run);

  const DevicePointer address_;
  const std::uint64_t array_bytes_;
  ReachByKind reach_;
  Reach distant_;
  std::vector<AccessLog> logs_;
  std::size_t logged_bytes_ = 0;
  bool has_folded_ = false;
  std::atomic<bool> is_irregular_ = false;
  std::mutex tables_mutex_;
  Tables tables_;
};

class LaunchAccesses {
 public:
  /// Any thread may ask.
  ArrayAccesses& of(const Array& array);

  /// By the array's address.
  std::map<DevicePointer, std::shared_ptr<ArrayAccesses>> arrays;

 private:
  std::mutex mutex_;
};

}  // namespace workbook::sim
