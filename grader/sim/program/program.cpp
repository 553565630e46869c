#include "sim/program/program.hpp"

#include "sim/base/lanes.hpp"

namespace workbook::sim {

void fill_constant(std::vector<Row>& constants, Operand operand, std::uint64_t value) {
  write_register({{nullptr, constants.data()}}, operand, kAllLanes,
                 [value](std::uint32_t) { return value; });
}

}  // namespace workbook::sim
