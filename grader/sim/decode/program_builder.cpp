#include "sim/decode/program_builder.hpp"

#include <fmt/core.h>

#include "device/module_info.hpp"
#include "sim/lanes.hpp"
#include "sim/memory/address_map.hpp"

namespace workbook::sim {

void fill_constant(std::vector<Row>& constants, Operand operand, std::uint64_t value) {
  write_register({{nullptr, constants.data()}}, operand, kAllLanes,
                 [value](std::uint32_t) { return value; });
}

ProgramBuilder::ProgramBuilder(const LoadedModule& module, const ptx::Reach& reach, Sites& sites)
    : module_(module), sites_(sites) {
  program_.kernel = reach.functions.front();
  program_.functions.resize(module.ptx.functions.size());
  for (const auto& [variable, offset] : reach.shared_offsets) place_shared(variable, offset);
}

void ProgramBuilder::place_shared(std::uint32_t variable, std::uint64_t offset) {
  const ptx::Variable& declared = module_.ptx.variables[variable];
  if (declared.external && dynamic_shared_address_) {  // Every extern array is the same memory.
    shared_addresses_[variable] = *dynamic_shared_address_;
    return;
  }
  if (program_.shared.size() + 2 > kSharedSlots) {
    throw Unsupported{fmt::format("more than {} shared variables", program_.shared.size())};
  }
  // The offset that it would have on a GPU gives it its alignment and its banks.
  const std::uint64_t address = slot_address(program_.shared.size()) + offset;
  shared_addresses_[variable] = address;
  if (declared.external) dynamic_shared_address_ = address;
  program_.shared.push_back(
      {{source_name(declared.symbol), MemorySpace::shared, address, declared.bytes},
       declared.external});
}

Operand ProgramBuilder::new_constant(bool wide) {
  const Operand operand{static_cast<std::uint32_t>(program_.constants.size()), true, false, wide};
  program_.constants.resize(operand.row + (wide ? 2 : 1));
  return operand;
}

Operand ProgramBuilder::constant(std::uint64_t value, bool wide) {
  const auto [known, added] = constants_.try_emplace({value, wide});
  if (added) {
    known->second = new_constant(wide);
    fill_constant(program_.constants, known->second, value);
  }
  return known->second;
}

Operand ProgramBuilder::argument_constant(std::uint32_t offset, std::optional<ptx::Type> type,
                                          bool wide) {
  program_.argument_constants.push_back({new_constant(wide), offset, type});
  return program_.argument_constants.back().operand;
}

std::optional<std::uint64_t> ProgramBuilder::address_of(std::uint32_t variable) const {
  if (const auto shared = shared_addresses_.find(variable); shared != shared_addresses_.end()) {
    return shared->second;
  }
  if (module_.addresses[variable] == 0) return std::nullopt;
  return module_.addresses[variable];
}

std::uint32_t ProgramBuilder::line_at(std::uint32_t location) {
  const auto [known, new_location] = lines_by_location_.try_emplace(location);
  if (new_location) {
    const Site site = sites_.site_of(student_line(module_.ptx, module_.files, location));
    const auto [line, new_line] = lines_.try_emplace(site, program_.lines.size());
    if (new_line) program_.lines.push_back(site);
    known->second = line->second;
  }
  return known->second;
}

}  // namespace workbook::sim
