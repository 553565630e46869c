#include "debug/provenance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "debug/lanes.hpp"
#include "debug/numbers.hpp"

namespace workbook::debug {
namespace {

/// Beyond this many, an origin has no details, and so is not told.
constexpr std::size_t kMostOrigins = 200'000;

using InputWords = std::array<LaneWords, kMostInputs>;

InputWords read_inputs(const StoppedWarp& warp, const Flow& flow) {
  InputWords words;
  for (std::size_t i = 0; i < flow.inputs.size(); ++i) {
    if (flow.inputs[i].reg != kNoSlot) {
      words[i] = warp.read_register(warp.depth, flow.inputs[i].reg);
    } else {
      words[i].bits.fill(flow.inputs[i].bits);
    }
  }
  return words;
}

std::array<std::uint64_t, kMostInputs> inputs_of_lane(const InputWords& words, std::uint32_t lane) {
  return {words[0].bits[lane], words[1].bits[lane], words[2].bits[lane]};
}

std::uint64_t owner_of(const WarpAccess& access, std::uint32_t lane) {
  const std::uint64_t block = (access.block + 1) * 2 * kMaxThreadsPerBlock;
  if (access.array.space == MemorySpace::shared) return block;
  return access.array.space == MemorySpace::local ? block + 1 + access.first_thread + lane : 0;
}

}  // namespace

void Provenance::begin_launch(const DebugModule& module, const std::string& kernel,
                              const Launch& launch) {
  module_ = &module;
  flows_by_function_.assign(module.ptx().functions.size(), nullptr);
  launches_.push_back({kernel, launch.grid, launch.block});
  calls_.clear();
  memory_.erase(memory_.lower_bound({1, 0}), memory_.end());
}

void Provenance::overwritten(DevicePointer start, std::uint64_t bytes) {
  memory_.erase(memory_.lower_bound({0, start}), memory_.lower_bound({0, start + bytes}));
}

const std::vector<Flow>& Provenance::flows_of(std::uint32_t function) {
  const std::vector<Flow>*& flows = flows_by_function_[function];
  if (flows == nullptr) {
    const FunctionMap& map = module_->function(function);
    const auto [known, added] = flows_.try_emplace(&map);
    if (added) known->second = data_flow_of(*module_, map);
    flows = &known->second;
  }
  return *flows;
}

Provenance::Call* Provenance::find_call(const StoppedWarp& warp, std::uint32_t depth, bool add) {
  if (calls_.empty() && !add) return nullptr;
  const std::tuple key(warp.who.block, warp.who.first_thread, depth, warp.place_of(depth).function);
  if (add) return &calls_[key];
  const auto found = calls_.find(key);
  return found == calls_.end() ? nullptr : &found->second;
}

Provenance::LaneMarks Provenance::marks_of(const StoppedWarp& warp, Slot slot) {
  const Call* call = find_call(warp, warp.depth, false);
  if (call == nullptr) return {};
  const auto found = call->find(slot);
  return found == call->end() ? LaneMarks{} : found->second;
}

void Provenance::set_marks(const StoppedWarp& warp, std::uint32_t depth, Slot slot,
                           const LaneMarks& marks) {
  const bool any = marks != LaneMarks{};
  Call* call = slot == kNoSlot ? nullptr : find_call(warp, depth, any);
  if (call == nullptr || (!any && !call->contains(slot))) return;
  work_ += call->contains(slot) ? 1 : 4;  // Memory is bounded by work too.
  LaneMarks& held = (*call)[slot];
  for_each_lane(warp.who.lanes, [&](std::uint32_t lane) { held[lane] = marks[lane]; });
}

Provenance::Mark Provenance::stronger(Mark a, Mark b) const {
  if (a == 0 || b == 0) return a | b;
  if (origins_[a].kind == origins_[b].kind) return std::min(a, b);
  return origins_[a].kind > origins_[b].kind ? a : b;
}

// An instruction's results are there once its lanes have got to the next one.
std::uint64_t Provenance::step(const StoppedWarp& warp) {
  const FunctionMap& map = module_->function(warp.place.function);
  const std::uint32_t index = warp.place.instruction;
  if (index == 0 && warp.depth > 0) pass_parameters(warp, false);
  if (index > 0 && !map.instructions[index].is_jumped_to) {
    const Flow& flow = flows_of(warp.place.function)[index - 1];
    if (find_call(warp, warp.depth, false) != nullptr) propagate(warp, flow);
    if (flow.real_bytes != 0 || flow.wrap != Flow::Wrap::never) {
      for (const Slot result : flow.results) look_at_result(warp, flow, result);
    }
  }
  if (warp.depth > 0 && map.code->instructions[index].opcode == "ret") pass_parameters(warp, true);
  return std::exchange(work_, 0);
}

void Provenance::pass_parameters(const StoppedWarp& warp, bool returning) {
  if (calls_.empty()) return;
  const CodePlace site = warp.place_of(warp.depth - 1);
  const ptx::Function& callee = module_->ptx().functions[warp.place.function];
  const auto& operands =
      module_->ptx().functions[site.function].instructions[site.instruction].operands;
  // The list of results comes first if there is one, and that of arguments after the function.
  const bool has_results = operands.front().kind == ptx::Operand::Kind::list;
  const std::size_t list = returning ? 0 : has_results ? 2 : 1;
  if (list >= operands.size() || (returning && !has_results)) return;
  const std::uint32_t from_depth = warp.depth - (returning ? 0 : 1);
  const std::uint32_t to_depth = warp.depth - (returning ? 1 : 0);
  for (std::uint32_t i = 0; i < operands[list].members.size(); ++i) {
    const std::uint32_t outer = operands[list].members[i].index;
    const std::uint32_t inner = i + (returning ? 0 : callee.result_count);
    const std::uint32_t from = returning ? inner : outer, to = returning ? outer : inner;
    constexpr std::uint64_t kMostFollowedBytes = 64;
    const std::uint64_t bytes = inner < callee.variables.size() ? callee.variables[inner].bytes : 0;
    for (std::uint64_t offset = 0; offset < std::min(bytes, kMostFollowedBytes); offset += 2) {
      const Call* source = find_call(warp, from_depth, false);
      const Slot slot = parameter_slot(from, offset);
      const bool marked = source != nullptr && source->contains(slot);
      set_marks(warp, to_depth, parameter_slot(to, offset),
                marked ? source->at(slot) : LaneMarks{});
    }
  }
}

void Provenance::propagate(const StoppedWarp& warp, const Flow& flow) {
  if (flow.kind == Flow::Kind::none || flow.kind == Flow::Kind::memory) return;
  ++work_;
  if (flow.kind == Flow::Kind::copy) {
    for (std::size_t i = 0; i < std::min(flow.results.size(), flow.sources.size()); ++i)
      set_marks(warp, warp.depth, flow.results[i], marks_of(warp, flow.sources[i]));
    return;
  }
  LaneMarks marks{};
  for (const Slot source : flow.sources) {
    const LaneMarks given = marks_of(warp, source);
    if (given == LaneMarks{}) continue;
    if (flow.kind == Flow::Kind::compute) {
      for_each_lane(warp.who.lanes,
                    [&](std::uint32_t lane) { marks[lane] = stronger(marks[lane], given[lane]); });
      continue;
    }
    // The source that was chosen, or the lane that was read, is the one with the same value.
    const LaneWords from = warp.read_register(warp.depth, source);
    const LaneWords to = warp.read_register(warp.depth, flow.results[0]);
    for_each_lane(warp.who.lanes, [&](std::uint32_t lane) {
      for_each_lane(flow.kind == Flow::Kind::shuffle ? warp.who.lanes : 1U << lane,
                    [&](std::uint32_t other) {
                      if (from.bits[other] == to.bits[lane])
                        marks[lane] = stronger(marks[lane], given[other]);
                    });
    });
    work_ += flow.kind == Flow::Kind::shuffle ? 8 : 1;
  }
  for (const Slot result : flow.results) set_marks(warp, warp.depth, result, marks);
}

void Provenance::look_at_result(const StoppedWarp& warp, const Flow& flow, Slot result) {
  ++work_;
  if (result == kNoSlot) return;
  const LaneWords words = warp.read_register(warp.depth, result);
  const LaneMarks before = marks_of(warp, result);
  LaneMarks marks = before;
  std::optional<InputWords> inputs;
  Mark literal = 0;
  const auto origin_in = [&](std::uint32_t lane, Kind kind) {
    if (!inputs) inputs = read_inputs(warp, flow);
    return Origin{
        .kind = kind, .cause = marks[lane], .flow = &flow, .inputs = inputs_of_lane(*inputs, lane)};
  };
  for_each_lane(warp.who.lanes & words.defined, [&](std::uint32_t lane) {
    Mark& mark = marks[lane];
    const Origin& known = origins_[mark];
    if (flow.wrap != Flow::Wrap::never) {
      const Origin origin = origin_in(lane, Kind::overflow);
      if (mark == 0 && flow.overflows(origin.inputs)) mark = add_origin(warp, lane, origin);
      return;
    }
    const double value = real_of(words.bits[lane], flow.real_bytes);
    if (std::isfinite(value)) {
      // An infinity that was meant, as the start of a maximum or a mask, has done its job.
      if (known.kind < Kind::overflow) mark = 0;
      return;
    }
    const bool is_nan = std::isnan(value);
    if (mark != 0 && known.kind != Kind::overflow && (known.is_nan || !is_nan)) return;
    const bool is_given = flow.kind == Flow::Kind::memory ||
                          (flow.kind == Flow::Kind::copy && flow.operation.empty());
    Origin origin = origin_in(
        lane, is_given                                                              ? Kind::loaded
              : flow.is_literal && mark == 0 && (!is_nan || flow.inputs.size() < 2) ? Kind::literal
              : is_nan                                                              ? Kind::nan
                       : Kind::infinity);
    origin.is_nan = is_nan;
    origin.negative = value < 0;
    mark = origin.kind == Kind::literal && literal != 0 ? literal : add_origin(warp, lane, origin);
    if (origin.kind == Kind::literal) literal = mark;
  });
  if (marks != before) set_marks(warp, warp.depth, result, marks);
}

Provenance::Mark Provenance::add_origin(const StoppedWarp& warp, std::uint32_t lane,
                                        Origin origin) {
  if (origins_.size() == kMostOrigins) origins_.push_back({.kind = Kind::nan, .is_nan = true});
  if (origins_.size() > kMostOrigins) return kMostOrigins;
  // The warp has moved on, perhaps to another line.
  const SourceLine& own =
      module_->function(warp.place.function).instructions[warp.place.instruction - 1].where;
  const SourceLine& where = own.line != 0 ? own : *warp.where;
  origin.line = std::ranges::find(lines_, where) - lines_.begin();
  if (origin.line == lines_.size()) lines_.push_back(where);
  origin.launch = launches_.size() - 1;
  origin.block = warp.who.block;
  origin.thread = warp.who.first_thread + lane;
  origins_.push_back(origin);
  return origins_.size() - 1;
}

std::uint64_t Provenance::accessed(const StoppedWarp& warp, const WarpAccess& access) {
  if (memory_.empty() && find_call(warp, warp.depth, false) == nullptr) return 0;
  const Flow& flow = flows_of(warp.place.function)[warp.place.instruction];
  const LaneMarks address = marks_of(warp, flow.address);
  for (std::uint32_t part = 0; part * access.element_bytes < access.bytes; ++part) {
    const LaneMarks stored =
        marks_of(warp, part < flow.sources.size() ? flow.sources[part] : kNoSlot);
    LaneMarks loaded{};
    for_each_lane(access.lanes, [&](std::uint32_t lane) {
      const Place place{owner_of(access, lane),
                        access.array.address + access.offsets[lane] + part * access.element_bytes};
      const auto held = memory_.find(place);
      const Mark before = held == memory_.end() ? 0 : held->second;
      loaded[lane] = stronger(before, address[lane]);
      if (access.type == AccessType::load) return;
      const Mark after =
          stronger(access.type == AccessType::atomic ? loaded[lane] : address[lane], stored[lane]);
      if (after != 0) {
        memory_[place] = after;
        ++work_;
      } else if (before != 0) {
        memory_.erase(held);
      }
    });
    if (part < flow.results.size()) set_marks(warp, warp.depth, flow.results[part], loaded);
    work_ += memory_.empty() ? 1 : 8;
  }
  return std::exchange(work_, 0);
}

Provenance::Mark Provenance::of_address(const StoppedWarp& warp, std::uint32_t lane) {
  return marks_of(warp, flows_of(warp.place.function)[warp.place.instruction].address)[lane];
}

Provenance::Mark Provenance::of_global_memory(DevicePointer start, std::uint64_t bytes) const {
  Mark mark = 0;
  const auto end = memory_.lower_bound({0, start + bytes});
  for (auto held = memory_.lower_bound({0, start}); held != end; ++held)
    mark = stronger(mark, held->second);
  return mark;
}

std::vector<ValueOrigin> Provenance::origins(Mark mark) const {
  std::vector<ValueOrigin> chain;
  for (; mark != 0 && mark != kMostOrigins; mark = origins_[mark].cause) {
    const Origin& origin = origins_[mark];
    const LaunchShape& launch = launches_[origin.launch];
    const char* value = origin.is_nan ? "nan" : origin.negative ? "-inf" : "inf";
    const std::string operation = origin.flow->text(origin.inputs);
    const bool overflow = origin.kind == Kind::overflow;
    chain.insert(
        chain.begin(),
        {overflow        ? "overflow"
         : origin.is_nan ? "nan"
                         : "infinity",
         lines_[origin.line],
         overflow ? fmt::format("{} overflows a signed integer of {} bits", operation,
                                8 * origin.flow->integer_bytes)
         : origin.kind == Kind::literal ? fmt::format("the code itself has {}", value)
         : origin.kind == Kind::loaded  ? fmt::format("a value that is read is {} already", value)
                                        : fmt::format("{} gives {}", operation, value),
         launch.kernel,
         {launch.grid.position(origin.block), launch.block.position(origin.thread)}});
  }
  return chain;
}

}  // namespace workbook::debug
