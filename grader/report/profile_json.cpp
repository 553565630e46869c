#include "report/profile_json.hpp"

#include <nlohmann/json.hpp>

#include "report/json.hpp"
#include "report/profile_summary.hpp"

namespace workbook::report {
namespace {

using Json = nlohmann::ordered_json;

Json json_of_launches(const std::vector<LaunchRecord>& launches) {
  Json list = Json::array();
  for (const LaunchRecord& launch : launches) list.push_back(json_of(launch));
  return list;
}

/// Null, not 0, where there is no estimate.
Json json_of_total(const std::vector<LaunchRecord>& launches) {
  const LaunchSummary summary = summarise(launches);
  return summary.launches == 0 ? Json() : Json(summary.seconds);
}

}  // namespace

Json json_of(const Estimate& estimate) {
  Json uses = Json::array(), lines = Json::array();
  for (const auto& [unit, share] : estimate.uses)
    uses.push_back({{"unit", name_of(unit)}, {"share", share}});
  for (const auto& [where, share] : estimate.lines)
    lines.push_back({{"file", where.file}, {"line", where.line}, {"share", share}});
  return {{"card", estimate.card},
          {"seconds", estimate.seconds},
          {"limit", name_of(estimate.limit)},
          {"registers", estimate.registers},
          {"occupancy", estimate.occupancy},
          {"occupancy_limit", estimate.occupancy_limit},
          {"waves", estimate.waves},
          {"spill_store_bytes", estimate.spill_store_bytes},
          {"spill_load_bytes", estimate.spill_load_bytes},
          {"uses", std::move(uses)},
          {"lines", std::move(lines)},
          {"advice", estimate.advice},
          {"flops", json_number(estimate.flops)},
          {"dram_bytes", json_number(estimate.dram_bytes)},
          {"peak_flops", json_number(estimate.peak_flops)},
          {"peak_dram_bytes", json_number(estimate.peak_dram_bytes)},
          {"sampled_blocks", estimate.sampled_blocks}};
}

Json json_of(const std::vector<KernelListing>& listings) {
  Json list = Json::array();
  for (const KernelListing& listing : listings) {
    Json lines = Json::array();
    for (const auto& [where, ptx, sass] : listing.lines)
      lines.push_back({{"file", where.file}, {"line", where.line}, {"ptx", ptx}, {"sass", sass}});
    list.push_back({{"kernel", listing.kernel},
                    {"why_no_sass", listing.why_no_sass},
                    {"lines", std::move(lines)}});
  }
  return list;
}

Json json_of(const CellProfile& profile) {
  Json variables = Json::object();
  for (const auto& [name, value] : profile.variables) variables[name] = json_number(value);
  return {{"card", profile.card},
          {"variables", std::move(variables)},
          {"launches", json_of_launches(profile.answer)},
          {"model_launches", json_of_launches(profile.model)},
          {"seconds", json_of_total(profile.answer)},
          {"model_seconds", json_of_total(profile.model)},
          {"problem", profile.problem},
          {"listings", json_of(profile.listings)}};
}

}  // namespace workbook::report
