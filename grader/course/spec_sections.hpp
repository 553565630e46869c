// The readers of a spec's sections. Private to this component: others use load_cell.
#pragma once

#include <vector>

#include "course/cell.hpp"
#include "course/document.hpp"

namespace workbook::spec {

/// `params`, then `symbols`.
std::vector<Parameter> read_parameters(const Node& root, const Cell& cell);
/// From the fill keys of the map `node`, or from a list of values. Files lie in `folder`.
Fill read_fill(const Node& node, const Parameter& parameter, const std::filesystem::path& folder);

Variable read_variable(const Node& node);

/// What every case starts from: `variables`, and the scalar parameters' own values.
std::vector<Variable> read_defaults(const Node& root, const Cell& cell);
/// One case, or one for each value of its sweeps.
std::vector<Case> read_case(const Node& node, const Cell& cell,
                            const std::vector<Variable>& defaults,
                            const std::filesystem::path& folder);
/// Throws Error unless the case sets all that the cell needs, and nothing that no one uses.
void check_case(const Case& source, const Cell& cell, const std::vector<Variable>& defaults);

/// Of a cell whose cases have been read.
std::vector<Range> read_ranges(const Node& root, const Cell& cell);

Rule read_rule(const Node& node, const Cell& cell);
Trap read_trap(const Node& node, const Cell& cell);
FindingKind read_finding_kind(const Node& node);
QuizQuestion read_question(const Node& node);

}  // namespace workbook::spec
