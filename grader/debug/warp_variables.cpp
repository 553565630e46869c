#include "debug/warp_variables.hpp"

#include <algorithm>

#include "debug/lanes.hpp"
#include "debug/value_reader.hpp"

namespace workbook::debug {

WarpVariables::Held WarpVariables::held_at(const StoppedWarp& warp, std::uint32_t call,
                                           const Home& home) {
  switch (home.kind) {
    case Home::Kind::local:
      return {Held::Kind::address, warp.local_address(call, home.value)};
    case Home::Kind::module_variable: {
      const DevicePointer start = warp.variable_address(home.index);
      return {Held::Kind::address, start == 0 ? 0 : start + home.value};
    }
    case Home::Kind::argument:
      return home.value == 0 ? Held{Held::Kind::argument, home.index} : Held{};
    case Home::Kind::constant:
      return {Held::Kind::bits, home.value};
    default:
      return {};
  }
}

void WarpVariables::arrive(const StoppedWarp& warp) {
  const FunctionMap& map = module_.function(warp.place.function);
  Call& call = calls_[{warp.depth, warp.place.function}];
  if (warp.place.instruction == 0 || call.variables.size() != map.variables.size()) {
    call.variables.resize(map.variables.size());
    for_each_lane(warp.who.lanes, [&](std::uint32_t lane) {
      for (auto& variable : call.variables) variable[lane] = {};
      call.own_instruction[lane] = kNowhere;
    });
  }
  for (const Assignment& assignment : map.instructions[warp.place.instruction].assignments) {
    const Home& home = assignment.home;
    const bool by_register =
        home.kind == Home::Kind::in_register || home.kind == Home::Kind::at_register;
    const LaneWords words = by_register ? warp.read_register(warp.depth, home.index) : LaneWords{};
    const auto kind = home.kind == Home::Kind::in_register ? Held::Kind::bits : Held::Kind::address;
    for_each_lane(warp.who.lanes, [&](std::uint32_t lane) {
      Held& held = call.variables[assignment.variable][lane];
      // For a register with no value, that is nothing.
      held = (words.defined >> lane & 1) != 0 ? Held{kind, words.bits[lane] + home.value}
                                              : held_at(warp, warp.depth, home);
      held.stale_from = assignment.stale_from;
    });
  }
}

void WarpVariables::depart(const StoppedWarp& warp) {
  const MappedInstruction& mapped =
      module_.function(warp.place.function).instructions[warp.place.instruction];
  Call& call = calls_.at({warp.depth, warp.place.function});
  for_each_lane(warp.who.lanes, [&](std::uint32_t lane) {
    for (const std::uint32_t variable : mapped.expired) call.variables[variable][lane] = {};
    if (mapped.is_of_line) call.own_instruction[lane] = warp.place.instruction;
  });
}

std::optional<CallPlace> WarpVariables::own_place(const StoppedWarp& warp,
                                                  std::uint32_t lane) const {
  for (std::uint32_t depth = warp.depth + 1; depth-- > 0;) {
    const std::uint32_t function = warp.place_of(depth).function;
    const auto call = calls_.find({depth, function});
    if (call != calls_.end() && call->second.own_instruction[lane] != kNowhere)
      return CallPlace{depth, {function, call->second.own_instruction[lane]}};
  }
  return std::nullopt;
}

std::vector<std::uint32_t> WarpVariables::visible(CallPlace place, std::uint32_t lane) const {
  const FunctionMap& map = module_.function(place.code.function);
  const MappedInstruction& mapped = map.instructions[place.code.instruction];
  const Call& call = calls_.at({place.call, place.code.function});
  std::vector<std::uint32_t> found;
  const auto add_those_of = [&](std::uint32_t scope) {
    for (std::uint32_t i = map.variables.size(); i-- > 0;) {
      const MappedVariable& variable = map.variables[i];
      if (variable.scope != scope || mapped.where.line > variable.last_line) continue;
      // A declaration may go on over several lines, all with the code of the first.
      const bool declared = variable.first_line <= mapped.where.line ||
                            call.variables[i][lane].kind != Held::Kind::nothing;
      const auto hides = [&](std::uint32_t inner) {
        return map.variables[inner].name == variable.name;
      };
      if (declared && std::ranges::none_of(found, hides)) found.push_back(i);
    }
  };
  const std::uint32_t outermost = map.function_scope(mapped.scope);
  for (std::uint32_t scope = mapped.scope; scope != outermost; scope = map.scopes[scope].parent)
    add_those_of(scope);
  add_those_of(outermost);
  std::ranges::sort(found, {},
                    [&](std::uint32_t i) { return std::pair(map.variables[i].first_line, i); });
  return found;
}

SourceValue WarpVariables::value_of(const StoppedWarp& warp, CallPlace place,
                                    std::uint32_t variable, std::uint32_t lane) const {
  const MappedVariable& mapped = module_.function(place.code.function).variables[variable];
  const Held held = mapped.fixed
                        ? held_at(warp, place.call, *mapped.fixed)
                        : calls_.at({place.call, place.code.function}).variables[variable][lane];
  ValueReader reader(
      module_, warp, lane, [&](DevicePointer address) { return local_at(warp, address); },
      &namesakes_);
  SourceValue value{.name = mapped.name};
  if (module_.function(place.code.function).instructions[place.code.instruction].where.line >=
      held.stale_from)
    return value;
  if (held.kind == Held::Kind::address) {
    value = reader.in_memory(mapped.type, held.word);
  } else if (held.kind == Held::Kind::argument && held.word < arguments_.size()) {
    value = reader.in_bytes(mapped.type, arguments_[held.word]);
  } else if (held.kind == Held::Kind::bits) {
    // Its fields are what the code of a method or a lambda names.
    value = mapped.name == "this"
                ? reader.pointed_to(mapped.type, held.word)
                : reader.in_bytes(mapped.type, std::as_bytes(std::span(&held.word, 1)));
  }
  value.name = mapped.name;
  return value;
}

std::vector<SourceValue> WarpVariables::values(const StoppedWarp& warp, CallPlace place,
                                               std::uint32_t lane) const {
  std::vector<SourceValue> values;
  for (const std::uint32_t variable : visible(place, lane)) {
    SourceValue value = value_of(warp, place, variable, lane);
    if (value.kind != SourceValue::Kind::unset) values.push_back(std::move(value));
  }
  return values;
}

std::optional<std::pair<std::string, std::int64_t>> WarpVariables::local_at(
    const StoppedWarp& warp, DevicePointer address) const {
  std::optional<std::pair<std::string, std::int64_t>> just_past;
  for (std::uint32_t depth = warp.depth + 1; depth-- > 0;) {
    for (const MappedVariable& variable :
         module_.function(warp.place_of(depth).function).variables) {
      if (!variable.fixed || variable.fixed->kind != Home::Kind::local) continue;
      const std::uint64_t offset = address - warp.local_address(depth, variable.fixed->value);
      const std::uint64_t bytes = module_.type(variable.type).bytes;
      if (offset < bytes) return std::pair(variable.name, offset);
      if (offset == bytes) just_past = {variable.name, offset};
    }
  }
  return just_past;
}

}  // namespace workbook::debug
