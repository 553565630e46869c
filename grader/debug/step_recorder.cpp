#include "debug/step_recorder.hpp"

#include <algorithm>

#include "debug/value_reader.hpp"

namespace workbook::debug {
namespace {

constexpr std::uint64_t kMostElementsOfAnArray = 2048, kMostSharedElements = 100'000;
/// A larger variable is shown for the thread alone.
constexpr std::uint64_t kMostBytesAcrossLanes = 32;

/// After these the thread may never take another step.
bool may_end_thread(const ptx::Module& module, const ptx::Instruction& instruction) {
  if (instruction.opcode == "exit" || instruction.opcode == "trap") return true;
  return instruction.opcode == "call" &&
         std::ranges::any_of(instruction.operands, [&](const ptx::Operand& operand) {
           return operand.kind == ptx::Operand::Kind::function &&
                  module.functions[operand.index].symbol == "__assertfail";
         });
}

std::uint32_t inlined_depth(const FunctionMap& map, std::uint32_t scope) {
  std::uint32_t depth = 0;
  for (; (scope = map.function_scope(scope)) != 0; scope = map.scopes[scope].parent) ++depth;
  return depth;
}

SharedContents shared_contents(const DebugModule& module, const StoppedWarp& warp,
                               const DebugModule::SharedVariable& variable, DevicePointer address,
                               std::uint64_t bytes) {
  constexpr int kMostDimensions = 8;
  SharedContents contents{variable.name};
  dwarf::TypeId element = variable.type;
  for (int i = 0; i < kMostDimensions && module.type(element).kind == dwarf::Type::Kind::array;
       ++i) {
    if (i > 0) contents.row_length = module.type(element).count;
    element = module.type(element).target;
  }
  const std::uint64_t size = module.type(element).bytes;
  contents.length = size == 0 ? 0 : bytes / size;
  ValueReader reader(module, warp, 0);
  for (std::uint64_t i = 0; i < std::min(contents.length, kMostElementsOfAnArray); ++i)
    contents.elements.push_back(reader.in_memory(element, address + i * size));
  return contents;
}

}  // namespace

std::uint64_t StepRecorder::step(const StoppedWarp& warp, const WarpVariables& variables) {
  if (is_done()) return 0;
  const FunctionMap& map = module_.function(warp.place.function);
  const std::uint32_t index = warp.place.instruction;
  const ptx::Instruction& instruction = map.code->instructions[index];
  // A line goes on after the function that it calls, even if none of its code is left.
  if (!open_ && index > 0 && map.code->instructions[index - 1].opcode == "call" &&
      map.instructions[index - 1].is_of_line) {
    open(warp, index - 1);
  }
  const bool is_of_line = map.instructions[index].is_of_line;
  if (is_of_line && open_ && !continues(warp, *open_)) close(warp, variables);
  if (is_of_line && !open_) open(warp, index);
  if (open_ && instruction.opcode != "bra") open_->before_branch.reset();
  if (open_ && is_of_line) {
    open_->place.code = warp.place;
    open_->lowest_instruction = std::min(open_->lowest_instruction, index);
    open_->lanes |= warp.who.lanes;
    // The lanes that go the other way may run on, and change their variables, before this one does.
    if (detail_.lanes && instruction.opcode == "bra" && !instruction.guard.empty())
      open_->before_branch = read(warp, variables, *open_);
  }
  const bool returns = instruction.opcode == "ret" && instruction.guard.empty();
  if (open_ && ((returns && warp.depth == open_->place.call) ||
                may_end_thread(module_.ptx(), instruction))) {
    close(warp, variables);
  }
  const bool exits = instruction.opcode == "exit" && instruction.guard.empty();
  if (!is_done() && (exits || (returns && warp.depth == 0)))
    trace_.ending = ThreadTrace::Ending::returned;
  return std::exchange(values_read_, 0);
}

bool StepRecorder::continues(const StoppedWarp& warp, const OpenStep& open) const {
  const FunctionMap& map = module_.function(warp.place.function);
  const std::uint32_t index = warp.place.instruction;
  // Each round of a loop on one line is a step.
  const bool repeats = index <= open.place.code.instruction && index >= open.lowest_instruction;
  return !repeats && warp.depth == open.place.call &&
         warp.place.function == open.place.code.function &&
         map.instructions[index].where == trace_.steps.back().where &&
         map.function_scope(map.instructions[index].scope) == open.function_scope;
}

void StepRecorder::open(const StoppedWarp& warp, std::uint32_t instruction) {
  if (trace_.steps.size() >= detail_.most_steps) {
    trace_.ending = ThreadTrace::Ending::step_limit;
    return;
  }
  const FunctionMap& map = module_.function(warp.place.function);
  const MappedInstruction& mapped = map.instructions[instruction];
  const std::uint32_t scope = map.function_scope(mapped.scope);
  std::uint32_t depth = inlined_depth(map, scope);
  for (std::uint32_t call = 0; call < warp.depth; ++call) {
    const CodePlace place = warp.place_of(call);
    const FunctionMap& caller = module_.function(place.function);
    const MappedInstruction& calling = caller.instructions[place.instruction];
    if (calling.where.line != 0) depth += 1 + inlined_depth(caller, calling.scope);
  }
  trace_.steps.push_back({mapped.where, map.scopes[scope].function, depth});
  open_ = {{warp.depth, {warp.place.function, instruction}}, scope, instruction, warp.who.lanes};
  calls_.resize(depth + 1);
  const std::pair function(warp.place.function, scope);
  if (instruction == 0 || calls_.back().function != function) calls_.back() = {function};
}

void StepRecorder::close(const StoppedWarp& warp, const WarpVariables& variables) {
  const std::optional<OpenStep> open = std::exchange(open_, std::nullopt);
  if (!open || open->place.call > warp.depth ||
      warp.place_of(open->place.call).function != open->place.code.function) {
    return;
  }
  const Variables now = open->before_branch ? *open->before_branch : read(warp, variables, *open);
  Variables& before = calls_.back().variables;
  TraceStep& step = trace_.steps.back();
  Variables kept;
  for (const auto& [index, fresh] : now) {
    const auto earlier = std::ranges::find(before, index, &Variables::value_type::first);
    const bool same = earlier != before.end() && earlier->second->value == fresh->value;
    step.changed.push_back(!same);
    step.variables.push_back(same && earlier->second->lanes == fresh->lanes ? earlier->second
                                                                            : fresh);
    kept.emplace_back(index, step.variables.back());
  }
  // One that is only hidden has not changed when it comes back.
  for (const auto& earlier : before) {
    const auto hides = [&](const auto& later) {
      return later.first > earlier.first && later.second->value.name == earlier.second->value.name;
    };
    if (std::ranges::any_of(now, hides)) kept.push_back(earlier);
  }
  before = std::move(kept);
}

StepRecorder::Variables StepRecorder::read(const StoppedWarp& warp, const WarpVariables& variables,
                                           const OpenStep& open) {
  Variables found;
  const FunctionMap& map = module_.function(open.place.code.function);
  for (const std::uint32_t index : variables.visible(open.place, thread.lane())) {
    TracedVariable variable{variables.value_of(warp, open.place, index, thread.lane())};
    values_read_ += 1 + variable.value.members.size();
    if (variable.value.kind == SourceValue::Kind::unset) continue;
    if (detail_.lanes && module_.type(map.variables[index].type).bytes <= kMostBytesAcrossLanes) {
      variable.lanes.resize(kWarpSize);
      for_each_lane(open.lanes & warp.who.lanes, [&](std::uint32_t lane) {
        variable.lanes[lane] = value_text(variables.value_of(warp, open.place, index, lane));
      });
    }
    found.emplace_back(index, std::make_shared<const TracedVariable>(std::move(variable)));
  }
  return found;
}

void StepRecorder::pass_barrier(const StoppedWarp& warp) {
  if (is_done() || trace_.steps.empty()) return;
  ++trace_.barrier_count;
  if (!detail_.shared_memory || shared_elements_ >= kMostSharedElements) return;
  BarrierContents barrier{trace_.steps.size() - 1};
  for (const auto& [index, variable] : module_.shared_variables()) {
    const DevicePointer address = warp.variable_address(index);
    const std::optional<PointedPlace> place = address == 0 ? std::nullopt : warp.find(address);
    if (!place) continue;
    barrier.arrays.push_back(shared_contents(module_, warp, variable, address, place->array.bytes));
    shared_elements_ += 1 + barrier.arrays.back().elements.size();
  }
  if (!barrier.arrays.empty()) trace_.barriers.push_back(std::move(barrier));
}

}  // namespace workbook::debug
