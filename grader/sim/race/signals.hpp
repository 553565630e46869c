// What threads pass to each other through strong writes to a word, such as a flag or a ticket.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

#include "sim/race/sparse_clock.hpp"

namespace workbook::sim {

class Signals {
 public:
  /// An address, and the block that alone may acquire through it, or 0 for all.
  using Channel = std::pair<std::uint64_t, ThreadId>;

  void publish(Channel channel, ThreadId writer, const SparseClock& released) {
    const auto [entry, added] = signals_.try_emplace(channel, Signal{made_});
    made_ += added ? 1 : 0;
    Signal& signal = entry->second;
    const auto [last_write, new_writer] = signal.last_writes.try_emplace(writer);
    last_write->second = signal.writes++;
    signal.released.join(released);
    signal.released.raise(SparseClock::signal, signal.index, signal.writes);
    constexpr std::uint64_t kSignalBytes = 1000, kWriterBytes = 100;
    bytes_ += (added ? kSignalBytes : 0) + (new_writer ? kWriterBytes : 0);
  }

  /// A store replaces the word, so that its reader learns nothing from earlier writers.
  /// A word of shared memory has a copy in each block.
  void overwrite(std::uint64_t address, ThreadId block, bool in_shared) {
    auto entry = signals_.lower_bound({address, in_shared ? block : 0});
    while (entry != signals_.end() &&
           entry->first <= Channel{address, in_shared ? block : UINT64_MAX}) {
      entry->second.released = {};
      // Otherwise each store would visit the channel of every block so far.
      const bool is_needed = entry->first.second == 0 || entry->first.second == block;
      entry = is_needed ? std::next(entry) : signals_.erase(entry);
    }
  }

  void acquire(Channel channel, SparseClock& into) const {
    if (const auto entry = signals_.find(channel); entry != signals_.end()) {
      into.join(entry->second.released);
    }
  }

  /// Whether `clock` has taken in the last write by which `writer` published through `channel`.
  bool has_seen(const SparseClock& clock, Channel channel, ThreadId writer) const {
    const auto entry = signals_.find(channel);
    if (entry == signals_.end()) return false;
    const auto write = entry->second.last_writes.find(writer);
    return write != entry->second.last_writes.end() &&
           write->second < clock.at(SparseClock::signal, entry->second.index);
  }

  bool empty() const { return signals_.empty(); }
  /// Roughly, the memory held.
  std::uint64_t bytes() const { return bytes_; }

 private:
  struct Signal {
    std::uint64_t index;
    Epoch writes = 0;
    SparseClock released;
    std::unordered_map<ThreadId, Epoch> last_writes;
  };

  std::map<Channel, Signal> signals_;
  std::uint64_t made_ = 0, bytes_ = 0;
};

}  // namespace workbook::sim
