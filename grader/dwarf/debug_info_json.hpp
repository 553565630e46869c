// How dwarf-reader hands its result to the grader.
#pragma once

#include <nlohmann/json.hpp>

#include "dwarf/debug_info.hpp"

namespace workbook::dwarf {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Member, name, type, value, bits, shift)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, kind, name, bytes, target, count, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabelRange, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, kind, name, value, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, name, type, scope, line, parameter, locations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scope, parent, function, ranges)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Function, symbol, scopes, variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DebugInfo, types, functions, globals)

}  // namespace workbook::dwarf
