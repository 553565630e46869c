// Follows the variables of one warp's threads as they run.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "debug/debug_module.hpp"
#include "debug/value_reader.hpp"
#include "device/debugger.hpp"
#include "device/launch.hpp"

namespace workbook::debug {

/// An instruction of the student's, in one of a thread's calls.
struct CallPlace {
  std::uint32_t call = 0;
  CodePlace code;
};

class WarpVariables {
 public:
  WarpVariables(const DebugModule& module, std::span<const Bytes> arguments)
      : module_(module), arguments_(arguments) {}

  /// For each step, first this: it takes in what the instruction before has assigned.
  void arrive(const StoppedWarp& warp);
  /// Then this, once the line before has been looked at.
  void depart(const StoppedWarp& warp);

  /// Where a lane last was in the student's code; nothing if in none of its present calls.
  std::optional<CallPlace> own_place(const StoppedWarp& warp, std::uint32_t lane) const;
  /// The variables that can be named at `place`, as they are declared.
  std::vector<std::uint32_t> visible(CallPlace place, std::uint32_t lane) const;
  SourceValue value_of(const StoppedWarp& warp, CallPlace place, std::uint32_t variable,
                       std::uint32_t lane) const;
  /// The visible ones that have a value.
  std::vector<SourceValue> values(const StoppedWarp& warp, CallPlace place,
                                  std::uint32_t lane) const;

 private:
  struct Held {
    enum class Kind : std::uint8_t { nothing, bits, address, argument };
    Kind kind = Kind::nothing;
    std::uint64_t word = 0;
    int stale_from = INT_MAX;
  };
  static constexpr std::uint32_t kNowhere = UINT32_MAX;
  struct Call {
    std::vector<std::array<Held, kWarpSize>> variables;
    std::array<std::uint32_t, kWarpSize> own_instruction{};
  };

  static Held held_at(const StoppedWarp& warp, std::uint32_t call, const Home& home);
  std::optional<std::pair<std::string, std::int64_t>> local_at(const StoppedWarp& warp,
                                                               DevicePointer address) const;

  const DebugModule& module_;
  std::span<const Bytes> arguments_;
  /// By depth and function. Lanes share one, since each has only one call at a depth.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Call> calls_;
  mutable ValueReader::Namesakes namesakes_;
};

}  // namespace workbook::debug
