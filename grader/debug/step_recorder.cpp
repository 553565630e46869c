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
  const ptx::Instruction& instruction = map.code->instructions[warp.place.instruction];
  if (map.instructions[warp.place.instruction].is_of_line) {
    if (open_ && !continues(warp, *open_)) close(warp, variables);
    if (!open_ && trace_.steps.size() >= detail_.most_steps) {
      trace_.ending = ThreadTrace::Ending::step_limit;
      return 0;
    }
    if (!open_) open(warp);
    if (open_ && instruction.opcode != "bra") open_->before_branch.reset();
    if (open_) {
      open_->place.code = warp.place;
      open_->lowest_instruction = std::min(open_->lowest_instruction, warp.place.instruction);
      if (!open_->before_branch) trace_.steps.back().lanes = warp.who.lanes;
    }
  }
  const bool returns = instruction.opcode == "ret" && instruction.guard.empty();
  if (open_ &&
      ((returns && warp.depth == open_->place.call) || may_end_thread(module_.ptx(), instruction)))
    close(warp, variables);
  // The lanes that go the other way may run on, and change their variables, before this one does.
  if (open_ && detail_.lanes && instruction.opcode == "bra" && !instruction.guard.empty() &&
      map.instructions[warp.place.instruction].is_of_line) {
    open_->before_branch = read(warp, variables, open_->place);
  }
  if ((returns && warp.depth == 0) || (instruction.opcode == "exit" && instruction.guard.empty()))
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

void StepRecorder::open(const StoppedWarp& warp) {
  const FunctionMap& map = module_.function(warp.place.function);
  const MappedInstruction& mapped = map.instructions[warp.place.instruction];
  const std::uint32_t scope = map.function_scope(mapped.scope);
  std::uint32_t depth = inlined_depth(map, scope);
  for (std::uint32_t call = 0; call < warp.depth; ++call) {
    const CodePlace place = warp.place_of(call);
    const FunctionMap& caller = module_.function(place.function);
    const MappedInstruction& calling = caller.instructions[place.instruction];
    if (calling.where.line != 0) depth += 1 + inlined_depth(caller, calling.scope);
  }
  trace_.steps.push_back({mapped.where, map.scopes[scope].function, depth});
  open_ = {{warp.depth, warp.place}, scope, warp.place.instruction};
  calls_.resize(depth + 1);
  if (warp.place.instruction == 0 || calls_.back().first != trace_.steps.back().function)
    calls_.back() = {trace_.steps.back().function, {}};
}

void StepRecorder::close(const StoppedWarp& warp, const WarpVariables& variables) {
  const std::optional<OpenStep> open = std::exchange(open_, std::nullopt);
  if (!open || open->place.call > warp.depth ||
      warp.place_of(open->place.call).function != open->place.code.function) {
    return;
  }
  TraceStep& step = trace_.steps.back();
  step.variables = open->before_branch ? *open->before_branch : read(warp, variables, open->place);
  Variables& before = calls_.back().second;
  for (auto& variable : step.variables) {
    const auto same = std::ranges::find_if(
        before, [&](const auto& earlier) { return earlier->value == variable->value; });
    step.changed.push_back(same == before.end());
    if (same != before.end() && (*same)->lanes == variable->lanes) variable = *same;
  }
  before = step.variables;
}

StepRecorder::Variables StepRecorder::read(const StoppedWarp& warp, const WarpVariables& variables,
                                           CallPlace place) {
  Variables found;
  const FunctionMap& map = module_.function(place.code.function);
  for (const std::uint32_t index : variables.visible(place, thread.lane())) {
    TracedVariable variable{variables.value_of(warp, place, index, thread.lane())};
    values_read_ += 1 + variable.value.members.size();
    if (variable.value.kind == SourceValue::Kind::unset) continue;
    if (detail_.lanes && module_.type(map.variables[index].type).bytes <= kMostBytesAcrossLanes) {
      variable.lanes.resize(kWarpSize);
      for_each_lane(trace_.steps.back().lanes, [&](std::uint32_t lane) {
        variable.lanes[lane] = value_text(variables.value_of(warp, place, index, lane));
      });
    }
    found.push_back(std::make_shared<const TracedVariable>(std::move(variable)));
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
