#include "toolchain/stored_result.hpp"

#include <nlohmann/json.hpp>

namespace workbook {

std::optional<Compiled> load_result(const CacheEntry& entry) try {
  const std::optional<std::string> stored = entry.read("result");
  if (!stored) return std::nullopt;
  const nlohmann::json json = nlohmann::json::from_cbor(*stored);
  Compiled compiled = {.diagnostics = json.at("diagnostics"),
                       .kernel_symbol = json.at("kernel"),
                       .entry_line = {json.at("entry_file"), json.at("entry_line")}};
  for (const nlohmann::json& ptx : json.at("ptx")) compiled.modules.push_back({ptx});
  for (const nlohmann::json& finding : json.at("findings")) {
    compiled.findings.push_back({.kind = FindingKind::compile,
                                 .severity = finding.at("error") ? Severity::error : Severity::note,
                                 .where = {finding.at("file"), finding.at("line")},
                                 .message = finding.at("message"),
                                 .advice = finding.at("advice")});
  }
  if (json.at("executable")) {
    if (!entry.has("program")) return std::nullopt;
    compiled.executable = entry.path("program");
  }
  return compiled;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

void store_result(const CacheEntry& entry, const Compiled& compiled) {
  nlohmann::json json = {
      {"diagnostics", compiled.diagnostics},        {"kernel", compiled.kernel_symbol},
      {"entry_file", compiled.entry_line.file},     {"entry_line", compiled.entry_line.line},
      {"executable", !compiled.executable.empty()}, {"ptx", nlohmann::json::array()},
      {"findings", nlohmann::json::array()}};
  for (const ModuleSource& module : compiled.modules) json["ptx"].push_back(module.ptx);
  for (const Finding& finding : compiled.findings) {
    json["findings"].push_back({{"error", finding.severity == Severity::error},
                                {"file", finding.where.file},
                                {"line", finding.where.line},
                                {"message", finding.message},
                                {"advice", finding.advice}});
  }
  // CBOR, because a file's name need not be UTF-8.
  std::string stored;
  nlohmann::json::to_cbor(json, stored);
  entry.write("result", stored);
}

}  // namespace workbook
