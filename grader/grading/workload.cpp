#include "grading/workload.hpp"

#include "grading/inputs.hpp"
#include "grading/reference.hpp"

namespace workbook {

Workload make_workload(const Cell& cell, const Reference& reference, const Case& source,
                       std::uint64_t seed, Coverage coverage) {
  Workload workload{.cell = &cell, .plan = plan_case(cell, source, seed), .reference = &reference};
  for (std::size_t i = 0; i < cell.parameters.size(); ++i) {
    workload.inputs.push_back(
        make_input(cell.parameters[i], workload.plan.shapes[i], workload.plan));
  }
  reference.complete(workload, coverage);
  return workload;
}

}  // namespace workbook
