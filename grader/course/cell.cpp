#include "course/cell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "course/spec_sections.hpp"
#include "course/spec_words.hpp"
#include "course/suggestion.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "text/decode.hpp"

namespace workbook {
namespace {

namespace fs = std::filesystem;
using spec::Words;

std::string read_entry_name(const Node& node) {
  std::string name = node.text();
  const bool plain = name.find_first_of(";{}()#\"\\\n") == std::string::npos;
  if (!plain || !is_identifier(name.substr(0, name.find_first_of("<:")))) {
    node.fail("give the function's name alone");
  }
  return name;
}

void read_entry(const Node& root, Cell& cell) {
  const Node* host = root.find("host");
  if ((host == nullptr) == (root.find("kernel") == nullptr)) {
    root.fail("give either `kernel` or `host`: the function to grade");
  }
  cell.host_entry = host != nullptr;
  cell.entry = read_entry_name(cell.host_entry ? *host : root.at("kernel"));
  if (cell.host_entry) {
    for (const char* key : {"grid", "block", "shared_bytes"}) {
      if (const Node* given = root.find(key)) given->fail("a host entry makes its own launches");
    }
    return;
  }
  cell.grid = root.at("grid").expressions(1, 3);
  cell.block = root.at("block").expressions(1, 3);
  cell.shared_bytes = root.expression_of("shared_bytes");
}

void read_judging(const Node& root, Cell& cell) {
  if (const Node* prints = root.find("prints")) {
    cell.prints = static_cast<Cell::Prints>(1 + prints->choice(spec::kPrints));
  }
  const bool has_output =
      std::any_of(cell.parameters.begin(), cell.parameters.end(),
                  [](const Parameter& parameter) { return parameter.is_output(); });
  if (!has_output && cell.prints == Cell::Prints::anything) {
    root.fail(
        "there is nothing to check: give an array `role: out` or `role: inout`, or set `prints`");
  }
  if (const Node* bug = root.find("bug")) cell.bug = spec::read_finding_kind(*bug);
  cell.instructions = root.expression_of("instructions");
  for (const Node& rule : root.items_of("rules")) cell.rules.push_back(spec::read_rule(rule, cell));
  for (const Node& trap : root.items_of("traps")) cell.traps.push_back(spec::read_trap(trap, cell));
  for (const Node& remark : root.items_of("show")) {
    remark.allow_only(spec::kRemarkKeys);
    cell.remarks.push_back({remark.at("text").text_template(), remark.expression_of("when")});
  }
}

void add_cases(const Node& root, const std::vector<Variable>& defaults, bool hidden, Cell& cell) {
  const fs::path folder = hidden ? cell.hidden.parent_path() : cell.folder;
  for (const Node& node : root.at("cases").items()) {
    for (Case& added : spec::read_case(node, cell, defaults, folder)) {
      spec::check_case(added, cell, defaults);
      const Node& name = node.at("name");
      // The stock course may gain a case with the name that an instructor has already chosen.
      const Case* namesake = cell.find_case(added.name);
      if (hidden && cell.stock && namesake != nullptr && !namesake->hidden)
        added.name += " (hidden)";
      if (cell.find_case(added.name) != nullptr) name.fail("two cases have this name");
      if (cell.cases.size() == kMostCases)
        name.fail(fmt::format("a cell has at most {} cases", kMostCases));
      added.hidden = hidden;
      cell.cases.push_back(std::move(added));
    }
  }
  const auto counts = [](const Case& each) { return each.weight > 0; };
  if (std::none_of(cell.cases.begin(), cell.cases.end(), counts)) {
    root.at("cases").fail("a cell needs a case with some weight");
  }
}

Bench read_bench(const Node& node, const Cell& cell, const std::vector<Variable>& defaults) {
  node.allow_only(spec::kBenchKeys);
  const std::vector<Case> cases = spec::read_case(node.at("case"), cell, defaults, cell.folder);
  if (cases.size() != 1) node.at("case").fail("a bench has one case, so it cannot sweep");
  Bench bench{.sizes = cases.front(),
              .bytes = node.expression_of("bytes"),
              .flops = node.expression_of("flops")};
  bench.sizes.name = "bench";
  bench.sizes.gpu_only = true;
  spec::check_case(bench.sizes, cell, defaults);
  if (!bench.bytes && !bench.flops) node.fail("give `bytes` or `flops`: the work of one run");
  if (const Node* ceiling = node.find("ceiling");
      ceiling != nullptr && ceiling->kind == Node::Kind::map) {
    ceiling->allow_only(Words{"matmul"});
    bench.ceiling = Bench::Ceiling::matmul;
    bench.matmul = ceiling->at("matmul").expressions(3, 3);
  } else if (ceiling != nullptr) {
    ceiling->choice(Words{"copy"});
  }
  std::vector<Expression> used = bench.matmul;
  used.insert(used.end(), {bench.bytes, bench.flops});
  for (const Expression& each : used) require_known_names(each, names_of(bench.sizes.variables));
  return bench;
}

/// Hashes the decoded text, so that the hash does not depend on line endings.
std::string hash_of_files(const std::vector<fs::path>& files) {
  std::string hashes;
  for (const fs::path& file : files) {
    if (fs::is_regular_file(file)) hashes += sha256(read_text(file));
  }
  return sha256(hashes);
}

std::vector<fs::path> public_files(const Cell& cell) {
  std::vector<fs::path> files = {cell.spec, cell.reference, cell.stub};
  for (const fs::path& folder : cell.include_dirs) {
    const std::set<fs::path> sorted{fs::recursive_directory_iterator(folder),
                                    fs::recursive_directory_iterator()};
    files.insert(files.end(), sorted.begin(), sorted.end());
  }
  const std::vector<fs::path> data = cell.data_files(false);
  files.insert(files.end(), data.begin(), data.end());
  return files;
}

}  // namespace

const Parameter* Cell::find_parameter(const std::string& name) const {
  const auto found =
      std::find_if(parameters.begin(), parameters.end(),
                   [&](const Parameter& parameter) { return parameter.name == name; });
  return found == parameters.end() ? nullptr : &*found;
}

const Case* Cell::find_case(const std::string& name) const {
  const auto found =
      std::find_if(cases.begin(), cases.end(), [&](const Case& each) { return each.name == name; });
  return found == cases.end() ? nullptr : &*found;
}

const Range* Cell::find_range(const std::string& name) const {
  const auto found = std::find_if(ranges.begin(), ranges.end(),
                                  [&](const Range& range) { return range.name == name; });
  return found == ranges.end() ? nullptr : &*found;
}

std::vector<fs::path> Cell::data_files(bool of_hidden_cases) const {
  std::set<fs::path> open, secret;
  for (const Parameter& parameter : parameters) open.insert(parameter.fill.file);
  for (const Case& each : cases) {
    for (const auto& fill : each.fills) (each.hidden ? secret : open).insert(fill.second.file);
  }
  std::erase_if(secret, [&](const fs::path& file) { return open.contains(file); });
  std::set<fs::path>& files = of_hidden_cases ? secret : open;
  files.erase(fs::path());
  return {files.begin(), files.end()};
}

Cell load_cell(const CellRef& ref) {
  const Node root = read_versioned_document(ref.spec);
  root.allow_only(spec::kCellKeys);
  Cell cell{ref};
  cell.title = root.at("title").text();
  cell.summary = root.text_of("summary");
  if (const Node* points = root.find("points")) cell.max_points = points->number(0, kMostPoints);
  cell.max_points = ref.points.value_or(cell.max_points);
  read_entry(root, cell);
  if (const Node* relaxed = root.find("relaxed_constexpr")) {
    cell.relaxed_constexpr = relaxed->choice(Words{"false", "true"}) == 1;
  }
  cell.parameters = spec::read_parameters(root, cell);
  read_judging(root, cell);

  const std::vector<Variable> defaults = spec::read_defaults(root, cell);
  add_cases(root, defaults, false, cell);
  if (fs::exists(ref.hidden)) {
    const Node hidden = read_versioned_document(ref.hidden);
    hidden.allow_only(Words{"format", "cases"});
    add_cases(hidden, defaults, true, cell);
  }
  cell.ranges = spec::read_ranges(root, cell);
  cell.has_hidden_cases =
      cell.cases.back().hidden || fs::exists(ref.hidden.parent_path() / kHiddenMarker);
  if (const Node* bench = root.find("bench")) cell.bench = read_bench(*bench, cell, defaults);

  for (const Node& hint : root.items_of("hints")) cell.hints.push_back(hint.text());
  for (const Node& question : root.items_of("quiz"))
    cell.quiz.push_back(spec::read_question(question));

  cell.public_hash = hash_of_files(public_files(cell));
  std::vector<fs::path> secrets = cell.data_files(true);
  secrets.push_back(ref.hidden);
  cell.spec_hash = cell.cases.back().hidden ? sha256(cell.public_hash + hash_of_files(secrets))
                                            : cell.public_hash;
  return cell;
}

}  // namespace workbook
