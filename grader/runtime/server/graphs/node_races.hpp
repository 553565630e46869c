// Turns a race between two nodes of a graph into what it is: a missing edge.
#pragma once

#include "device/finding.hpp"
#include "runtime/server/graphs/graph_launch.hpp"

namespace workbook::runtime {

/// `finding` was made by the node being served, whose place is `clock`. If it is a race with
/// another node, it gets the lines where the two were captured or added.
void blame_nodes(const Session& session, const GraphLaunch& launch, const Clock& clock,
                 Finding& finding);

}  // namespace workbook::runtime
