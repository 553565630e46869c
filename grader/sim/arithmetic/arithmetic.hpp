// The instructions that only turn registers into registers, each lane by itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ptx/type.hpp"
#include "sim/base/fast_paths.hpp"
#include "sim/base/operand_list.hpp"

namespace workbook::sim {

struct Operation {
  OperandList operands;    ///< In PTX's order, with `p|q` as two.
  std::uint64_t mode = 0;  ///< The handler's own: modifiers not worth a template.
};

/// Writes the destinations in `lanes` only. A destination may also be a source, and the other
/// lanes of a source hold anything.
using ArithmeticHandler = void (*)(Registers&, const Operation&, LaneMask lanes);

/// An instruction as written: `setp.lt.and.s32 p|q, a, b, !c` has the opcode "setp", the modifiers
/// "lt", "and" and "s32", and five operands, two of them destinations.
struct Spelling {
  std::string opcode;
  std::vector<std::string> modifiers;
  /// One for each operand: what follows its name, such as "b0" in `r1.b0`, with "-" in front
  /// for `-r1`. Empty outside the video instructions.
  std::vector<std::string> selectors;
  std::uint32_t destinations = 1;
};

struct Arithmetic {
  ArithmeticHandler run = nullptr;
  std::uint64_t mode = 0;
  /// One for each operand. The decoder converts immediates to these, and sees to it that an
  /// operand is `wide` exactly when its type has 64 bits.
  std::vector<ptx::Type> types;
};

/// Nothing when the opcode, a modifier or the number of operands is unknown.
std::optional<Arithmetic> find_arithmetic(const Spelling& spelling,
                                          FastPaths fast_paths = FastPaths::on);

}  // namespace workbook::sim
