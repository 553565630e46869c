#include "grading/workload.hpp"

#include <future>
#include <utility>

#include "course/random.hpp"
#include "grading/inputs.hpp"
#include "grading/reference.hpp"

namespace workbook {
namespace {

Workload workload_for(const Cell& cell, const Reference& reference, CasePlan plan,
                      Coverage coverage) {
  Workload workload{.cell = &cell, .plan = std::move(plan), .reference = &reference};
  constexpr std::uint64_t kWorthAThread = 1 << 22;
  std::vector<std::future<Bytes>> inputs;
  for (std::size_t i = 0; i < cell.parameters.size(); ++i) {
    const bool is_large = workload.plan.shapes[i].elements() >= kWorthAThread;
    inputs.push_back(std::async(is_large ? std::launch::async : std::launch::deferred, [&, i] {
      return make_input(cell.parameters[i], workload.plan.shapes[i], workload.plan);
    }));
  }
  for (std::future<Bytes>& input : inputs) workload.inputs.push_back(input.get());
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
