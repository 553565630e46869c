// Follows NaNs, infinities and overflowed integers from where they arise, through registers, calls,
// shuffles and memory, so that a wrong value can name the one that went into it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "debug/data_flow.hpp"
#include "device/debugger.hpp"
#include "device/launch.hpp"

namespace workbook::debug {

/// What it knows of global memory lasts from one launch to the next.
class Provenance {
 public:
  /// A value's mark is the latest origin that went into it. 0 is none.
  using Mark = std::uint32_t;

  void begin_launch(const DebugModule& module, const std::string& kernel, const Launch& launch);
  /// Each returns how much work it was, in steps.
  std::uint64_t step(const StoppedWarp& warp);
  std::uint64_t accessed(const StoppedWarp& warp, const WarpAccess& access);
  /// For a copy or a fill by the host.
  void overwritten(DevicePointer start, std::uint64_t bytes);

  /// Of the address that a lane's latest instruction uses.
  Mark of_address(const StoppedWarp& warp, std::uint32_t lane);
  Mark of_global_memory(DevicePointer start, std::uint64_t bytes) const;
  /// The earliest first.
  std::vector<ValueOrigin> origins(Mark mark) const;

 private:
  /// When two marks meet, the one later in this list stays.
  enum class Kind : std::uint8_t { literal, loaded, overflow, infinity, nan };
  struct Origin {
    Kind kind = Kind::literal;
    bool is_nan = false, negative = false;
    Mark cause = 0;
    const Flow* flow = nullptr;
    std::array<std::uint64_t, kMostInputs> inputs{};
    std::uint32_t line = 0, launch = 0, thread = 0;
    std::uint64_t block = 0;
  };
  struct LaunchShape {
    std::string kernel;
    Dim3 grid, block;
  };
  using LaneMarks = std::array<Mark, kWarpSize>;
  using Call = std::unordered_map<Slot, LaneMarks>;
  /// A byte, with the block or the thread that it belongs to.
  using Place = std::pair<std::uint64_t, DevicePointer>;

  const std::vector<Flow>& flows_of(std::uint32_t function);
  Call* find_call(const StoppedWarp& warp, std::uint32_t depth, bool add);
  LaneMarks marks_of(const StoppedWarp& warp, Slot slot);
  void set_marks(const StoppedWarp& warp, std::uint32_t depth, Slot slot, const LaneMarks& marks);
  Mark stronger(Mark a, Mark b) const;
  void pass_parameters(const StoppedWarp& warp, bool returning);
  void propagate(const StoppedWarp& warp, const Flow& flow);
  void look_at_result(const StoppedWarp& warp, const Flow& flow, Slot result);
  Mark add_origin(const StoppedWarp& warp, std::uint32_t lane, Origin origin);

  const DebugModule* module_ = nullptr;
  std::map<const FunctionMap*, std::vector<Flow>> flows_;
  std::vector<const std::vector<Flow>*> flows_by_function_;
  std::vector<Origin> origins_{Origin{}};
  std::vector<SourceLine> lines_;
  std::vector<LaunchShape> launches_;
  /// By block, warp, depth and function. Only calls that have had a mark are here.
  std::map<std::tuple<std::uint64_t, std::uint32_t, std::uint32_t, std::uint32_t>, Call> calls_;
  std::map<Place, Mark> memory_;
  std::uint64_t work_ = 0;
};

}  // namespace workbook::debug
