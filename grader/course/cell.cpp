#include "course/cell.hpp"

#include <algorithm>
#include <set>

namespace workbook {

std::span<const Cell> Cell::gradable() const {
  return entries.empty() ? std::span(this, 1) : std::span(entries);
}

const Cell& Cell::owner_of(const std::string& case_name) const {
  const auto found = std::ranges::find_if(
      entries, [&](const Cell& each) { return each.find_case(case_name) != nullptr; });
  return found == entries.end() ? *this : *found;
}

const Cell* Cell::timed_entry() const {
  for (const Cell& each : gradable()) {
    if (each.bench) return &each;
  }
  return nullptr;
}

double Cell::time_points() const {
  double sum = 0;
  for (const Cell& each : gradable()) {
    if (!each.bench) continue;
    for (const TimeMark& mark : each.bench->marks) sum += mark.points;
  }
  return sum;
}

double Cell::case_points() const {
  double left = max_points - time_points();
  for (const Rule& rule : rules) left -= rule.points.value_or(0);
  return left;
}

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

std::vector<std::filesystem::path> Cell::data_files(bool of_hidden_cases) const {
  std::set<std::filesystem::path> open, secret;
  const auto add = [&](const Case& each) {
    std::set<std::filesystem::path>& files = each.hidden ? secret : open;
    for (const auto& fill : each.fills) files.insert(fill.second.file);
    for (const auto& file : each.invocation.inputs) files.insert(file.second);
    for (const auto& file : each.invocation.expected) files.insert(file.second);
  };
  for (const Cell& each : gradable()) {
    for (const Parameter& parameter : each.parameters) open.insert(parameter.fill.file);
    if (each.bench) add(each.bench->sizes);
    if (each.program) add({.invocation = each.program->usual});
  }
  for (const Case& each : cases) add(each);
  std::erase_if(secret, [&](const std::filesystem::path& file) { return open.contains(file); });
  std::set<std::filesystem::path>& files = of_hidden_cases ? secret : open;
  files.erase(std::filesystem::path());
  return {files.begin(), files.end()};
}

}  // namespace workbook
