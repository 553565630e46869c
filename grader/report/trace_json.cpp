#include "report/trace_json.hpp"

#include <nlohmann/json.hpp>

#include "device/finding_json.hpp"
#include "device/value_json.hpp"
#include "report/json.hpp"

namespace workbook::report {
namespace {

nlohmann::ordered_json json_of_step(const debug::TraceStep& step, const std::string& lanes_of) {
  using Object = nlohmann::ordered_json;
  Object values = Object::object(), lanes = Object::array();
  for (const auto& variable : step.variables) {
    values[variable->value.name] = json_of_value(variable->value);
    if (variable->value.name != lanes_of) continue;
    for (const std::string& text : variable->lanes) {
      lanes.push_back(text.empty() || text == "?" ? Object()
                      : Object::accept(text)      ? Object::parse(text)
                                                  : Object(text));
    }
  }
  Object json = {{"line", step.where.line},
                 {"values", std::move(values)},
                 {"file", step.where.file},
                 {"function", step.function},
                 {"depth", step.depth}};
  if (!lanes.empty()) json["lanes"] = std::move(lanes);
  return json;
}

}  // namespace

std::string trace_json(const debug::TraceResult& result, const std::string& case_name,
                       const std::string& lanes_of) {
  constexpr const char* kEndings[] = {"returned", "step-limit", "stopped"};
  nlohmann::ordered_json json = {{"format", kJsonFormat}};
  if (!case_name.empty()) json["case"] = case_name;
  if (const auto& trace = result.trace) {
    json["kernel"] = trace->kernel;
    json["launch"] = trace->launch;
    json["grid"] = trace->grid;
    json["block"] = trace->block;
    json["thread"] = {{"block_idx", trace->thread.block}, {"thread_idx", trace->thread.thread}};
    json["ending"] = kEndings[static_cast<int>(trace->ending)];
  }
  json["findings"] = result.findings;
  auto& steps = json["steps"] = nlohmann::ordered_json::array();
  if (const auto& trace = result.trace) {
    for (const debug::TraceStep& step : trace->steps) steps.push_back(json_of_step(step, lanes_of));
  }
  return dump(json);
}

}  // namespace workbook::report
