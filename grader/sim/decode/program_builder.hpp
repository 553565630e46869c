// What the functions of one program share while they are decoded: constants, lines, shared arrays.
#pragma once

#include <cstdint>
#include <map>

#include "ptx/reach.hpp"
#include "sim/decode/decode.hpp"

namespace workbook::sim {

class ProgramBuilder {
 public:
  ProgramBuilder(const LoadedModule& module, const ptx::Reach& reach, Sites& sites);

  const LoadedModule& module() const { return module_; }
  Program& program() { return program_; }

  Operand constant(std::uint64_t value, bool wide);
  Operand argument_constant(std::uint32_t offset, std::optional<ptx::Type> type, bool wide);
  /// In the variable's own state space. Nothing if no module defines it.
  std::optional<std::uint64_t> address_of(std::uint32_t variable) const;
  /// The member of Program::lines for a location.
  std::uint32_t line_at(std::uint32_t location);
  const SourceLine& source_line(std::uint32_t line) const {
    return sites_.line_of(program_.lines[line]);
  }

 private:
  Operand new_constant(bool wide);
  void place_shared(std::uint32_t variable, std::uint64_t offset);

  const LoadedModule& module_;
  Sites& sites_;
  Program program_;
  std::map<std::pair<std::uint64_t, bool>, Operand> constants_;
  std::map<std::uint32_t, std::uint64_t> shared_addresses_;
  std::optional<std::uint64_t> dynamic_shared_address_;
  std::map<Site, std::uint32_t> lines_{{0, 0}};
  std::map<std::uint32_t, std::uint32_t> lines_by_location_;
};

}  // namespace workbook::sim
