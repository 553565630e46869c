#include "runtime/server/graphs/node_races.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "device/arguments.hpp"
#include "runtime/server/kernel_launch.hpp"

namespace workbook::runtime {
namespace {

using Suspects = std::vector<const Operation*>;

/// The nodes so far that could have made the earlier access. The device names a kernel's only by
/// the shape of its launch.
Suspects suspects_of(const GraphLaunch& launch, const Clock& clock, const Finding& race) {
  Suspects suspects;
  for (std::size_t i = 0; i < launch.done.size(); ++i) {
    const GraphLaunch::Done& done = launch.done[i];
    if (done.slot == 0 || (done.slot < clock.size() && done.clock[done.slot] <= clock[done.slot]))
      continue;
    const Operation& operation = launch.instance->steps[i].operation;
    const auto* kernel = operation.as<KernelNode>();
    if (race.where.file == kHostCallFile ? race.where.line == operation.call
                                         : kernel != nullptr && kernel->launch->grid == race.grid &&
                                               kernel->launch->block == race.block) {
      suspects.push_back(&operation);
    }
  }
  return suspects;
}

bool is_given_array(const Session& session, const Operation& kernel, const std::string& name) {
  return std::ranges::any_of(pointers_among(kernel.as<KernelNode>()->launch->arguments),
                             [&](Address word) {
                               const auto found = session.device.find(word);
                               return found && found->array.name == name;
                             });
}

bool are_of_one_call(const Suspects& suspects) {
  return !suspects.empty() && std::ranges::all_of(suspects, [&](const Operation* suspect) {
    return suspect->call == suspects.front()->call;
  });
}

std::string kernel_lines_of(const Finding& race) {
  const bool first = race.where.file != kHostCallFile, second = race.other.file != kHostCallFile;
  if (first && second && race.where != race.other)
    return fmt::format(" The kernels use it on lines {} and {}.", race.where.line, race.other.line);
  if (!first && !second) return "";
  return fmt::format(" The kernel uses it on line {}.", (first ? race.where : race.other).line);
}

}  // namespace

void blame_nodes(const Session& session, const GraphLaunch& launch, const Clock& clock,
                 Finding& finding) {
  // Only a race between two pieces of work has advice about streams.
  if (finding.kind != FindingKind::race || !finding.element ||
      finding.advice.find("cudaStreamWaitEvent") == std::string::npos)
    return;
  Suspects suspects = suspects_of(launch, clock, finding);
  if (finding.where.file != kHostCallFile && !(launch.is_alone && are_of_one_call(suspects))) {
    std::erase_if(suspects, [&](const Operation* suspect) {
      return !is_given_array(session, *suspect, finding.element->array);
    });
  }
  if (suspects.empty() && !launch.is_alone) return;
  finding.advice =
      "Nodes of a graph may overlap unless edges lead from one to the other. Make the later one "
      "depend on the earlier; in a capture, with cudaEventRecord and cudaStreamWaitEvent.";
  if (!are_of_one_call(suspects)) return;
  finding.advice += kernel_lines_of(finding);
  finding.where = {kHostCallFile, suspects.front()->call};
  finding.other = session.here();
}

}  // namespace workbook::runtime
