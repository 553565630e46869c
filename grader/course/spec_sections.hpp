// The readers of a spec's sections. Private to this component: others use load_cell.
#pragma once

#include <vector>

#include "course/cell.hpp"
#include "course/document.hpp"

namespace workbook::spec {

/// All that one entry has, from the map `root`. Its hidden cases are in the maps `hidden`.
/// Points are as stated.
void read_entry(const Node& root, const std::vector<const Node*>& hidden, Cell& cell);

/// `params`, then the return value, then `symbols`.
std::vector<Parameter> read_parameters(const Node& root, const Cell& cell);
/// From the fill keys of the map `node`, or from a list of values. Files lie in `folder`.
Fill read_fill(const Node& node, const Parameter& parameter, const std::filesystem::path& folder);

/// Fills in the values, and the extents, from the file that `node` names.
void read_fill_file(const Node& node, const Parameter& parameter, Fill& fill);
/// The variables that are whole sizes of the parameter, as the file of `fill` has them.
std::vector<Variable> sizes_from_file(const Parameter& parameter, const Fill& fill);
/// The file that `node` names, which must lie in `folder`.
std::filesystem::path find_cell_file(const Node& node, const std::filesystem::path& folder);
/// A relative path that stays within its folder.
std::string plain_relative_path(const Node& place, const std::string& text);
Tolerance read_tolerance(const Node& node);
/// As in 0.01 or 1%.
double read_share(const Node& node);

ProgramSpec read_program(const Node& node, const Cell& cell);
/// Takes `arguments`, `inputs` or `expected`. Returns false for any other key.
bool read_invocation_key(const Node& entry, const std::filesystem::path& folder, Invocation& into);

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
