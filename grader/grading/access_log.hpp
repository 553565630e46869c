// Which thread, on which line, wrote each element of a case's arrays; and each array's traffic.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "course/measures.hpp"
#include "grading/launch_meter.hpp"
#include "grading/result.hpp"

namespace workbook {

/// Identifies a store: its source line in the high bits, its thread in the low ones. 0 is no store.
using StoreId = std::uint64_t;

struct ArrayLog {
  std::string name;
  DevicePointer address = 0;
  std::uint64_t elements = 0;
  std::uint32_t element_bytes = 1;
  /// `writers[k][i]` is the kth different thread to write element i, the latest first. A layer
  /// exists once it is needed, up to `most_writers` of them.
  std::vector<std::vector<StoreId>> writers;
  std::size_t most_writers = 2;
  std::vector<OutputMap::Stray> strays;
  bool had_atomics = false;
  Traffic traffic;  ///< In the current launch.

  StoreId writer(std::uint64_t index, std::size_t layer = 0) const {
    return layer < writers.size() ? writers[layer][index] : 0;
  }
};

class AccessLog : public Probe {
 public:
  /// Accesses are also passed on to `next`, if there is one.
  AccessLog(std::vector<ArrayLog> arrays, const std::set<Observation>& wanted, Probe* next);

  bool wants(MemorySpace space, AccessType type) const override;
  void begin_launch(const std::string& kernel, Dim3 grid, Dim3 block) override;
  void observe(const WarpAccess& access) override;
  void shuffled(const WarpLanes& lanes) override;
  void printed(const WarpLanes& lanes) override;
  void end_block(std::uint64_t block) override;
  bool wants_steps() const override { return next_ != nullptr && next_->wants_steps(); }
  void step(const WarpStep& step) override { next_->step(step); }

  /// Forgets the writers of a range that a copy or a fill has overwritten.
  void overwritten(DevicePointer start, std::uint64_t bytes);
  /// Of the launch that has just ended.
  Observed take_observed();

  ArrayLog& array(std::size_t parameter) { return arrays_[parameter]; }
  const ArrayLog& array(std::size_t parameter) const { return arrays_[parameter]; }

  /// Threads are numbered from 1 across all launches of the case.
  static std::uint64_t thread_number(StoreId store) {
    return store & ((StoreId{1} << kThreadBits) - 1);
  }
  std::uint64_t thread_count() const { return next_thread_; }
  /// The thread's flat index in its own launch.
  std::uint64_t thread_in_launch(StoreId store) const;
  bool same_launch(StoreId a, StoreId b) const { return &launch_of(a) == &launch_of(b); }
  /// Gives the finding this store's line, launch and thread.
  void attribute(Finding& finding, StoreId store) const;
  /// As in "block 3, thread 45".
  std::string thread_text(StoreId store) const;

 private:
  static constexpr int kThreadBits = 48;
  struct LoggedLaunch {
    std::string kernel;
    Dim3 grid, block;
    std::uint64_t first_thread = 0;
  };

  const LoggedLaunch& launch_of(StoreId store) const;
  ThreadPosition position_of(StoreId store) const;
  StoreId line_bits(const SourceLine& where);
  void record_store(ArrayLog& array, const WarpAccess& access);

  std::vector<ArrayLog> arrays_;
  bool counts_loads_;
  LaunchMeter meter_;
  Probe* next_;
  std::vector<LoggedLaunch> launches_;
  std::vector<SourceLine> lines_;
  /// Of the launch's latest store, whose line the next one mostly has too.
  const SourceLine* last_where_ = nullptr;
  StoreId last_line_bits_ = 0;
  std::uint64_t next_thread_ = 1;
};

}  // namespace workbook
