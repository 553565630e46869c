#include "grading/workload.hpp"

#include <utility>

#include "course/random.hpp"
#include "grading/inputs.hpp"
#include "grading/reference.hpp"

namespace workbook {
namespace {

Workload workload_for(const Cell& cell, const Reference& reference, CasePlan plan,
                      Coverage coverage) {
  Workload workload{.cell = &cell, .plan = std::move(plan), .reference = &reference};
  for (std::size_t i = 0; i < cell.parameters.size(); ++i) {
    workload.inputs.push_back(
        make_input(cell.parameters[i], workload.plan.shapes[i], workload.plan));
  }
  reference.complete(workload, coverage);
  return workload;
}

}  // namespace

Workload make_workload(const Cell& cell, const Reference& reference, const Case& source,
                       std::uint64_t seed, Coverage coverage) {
  return workload_for(cell, reference, plan_case(cell, source, seed), coverage);
}

Workload with_other_data(const Workload& workload) {
  CasePlan plan = workload.plan;
  plan.seed = derive_seed(plan.seed, "other data");
  return workload_for(*workload.cell, *workload.reference, std::move(plan), Coverage::all);
}

}  // namespace workbook
