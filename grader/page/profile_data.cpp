#include "page/profile_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/profile_summary.hpp"
#include "text/unicode.hpp"

namespace workbook::page {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kLongestCodeLine = 200, kLongestSentence = 600;
/// About what each takes in the JSON, to share out the room.
constexpr std::size_t kGroupBytes = 2000, kListedLineBytes = 300, kListedKernelBytes = 4000;

std::string clipped_line(std::string_view text, std::size_t most_bytes = kLongestCodeLine) {
  const std::string_view kept = utf8_prefix(text, most_bytes);
  return terminal_safe_line(kept) + (kept.size() < text.size() ? "…" : "");
}

Json place_data(const SourceLine& where, const report::SourceLines& sources) {
  return {{"file", clipped_line(where.file)},
          {"line", where.line},
          {"source", where.line == 0 ? report::kNoLineText : clipped_line(sources.at(where))}};
}

Json point_data(const report::LaunchGroup& group) {
  const Estimate& estimate = *group.estimate;
  return {{"name", clipped_line(report::launch_text(*group.slowest))},
          {"seconds", estimate.seconds},
          {"flops", estimate.flops},
          {"dram_bytes", estimate.dram_bytes},
          {"peak_flops", estimate.peak_flops},
          {"peak_dram_bytes", estimate.peak_dram_bytes}};
}

Json group_data(const report::LaunchGroup& group, const report::SourceLines& sources) {
  Json facts = Json::array(), uses = Json::array(), lines = Json::array(), advice = Json::array();
  for (const auto& [label, text] : report::facts_of(group))
    facts.push_back({{"label", label}, {"text", text}});
  for (const auto& [unit, share] : report::main_uses(*group.estimate))
    uses.push_back({{"unit", report::unit_text(unit)}, {"share", share}});
  for (const auto& [where, share] : report::costliest_lines(*group.estimate)) {
    lines.push_back(place_data(where, sources));
    lines.back()["share"] = share;
  }
  for (const std::string& each : group.estimate->advice)
    advice.push_back(clipped_line(each, kLongestSentence));
  Json data = point_data(group);
  data.update({{"kernel", clipped_line(group.slowest->kernel)},
               {"facts", facts},
               {"uses", uses},
               {"lines", lines},
               {"advice", advice}});
  return data;
}

Json code_data(const std::vector<std::string>& code, std::size_t most) {
  Json kept = Json::array();
  for (std::size_t i = 0; i < std::min(code.size(), most); ++i)
    kept.push_back(clipped_line(code[i]));
  return {{"kept", kept}, {"more", code.size() - kept.size()}};
}

/// The most instructions for one line that keep the listing within `room`. Unrolled loops lose
/// their repeats before any short line loses anything.
std::size_t most_instructions(const KernelListing& listing, std::size_t room) {
  const auto bytes_with = [&](std::size_t most) {
    std::size_t bytes = 0;
    for (const LineCode& line : listing.lines) {
      for (const auto* code : {&line.ptx, &line.sass}) {
        for (std::size_t i = 0; i < std::min(code->size(), most); ++i)
          bytes += std::min((*code)[i].size(), kLongestCodeLine) + std::size("\"\",");
      }
    }
    return bytes;
  };
  std::size_t most = 2048;
  while (most > 0 && bytes_with(most) > room) most /= 2;
  return most;
}

Json listing_data(const KernelListing& listing, const report::SourceLines& sources,
                  std::size_t room) {
  const std::size_t kept = std::min(listing.lines.size(), room / kListedLineBytes);
  const std::size_t most = most_instructions(listing, room);
  Json lines = Json::array();
  for (std::size_t i = 0; i < kept; ++i) {
    const LineCode& line = listing.lines[i];
    lines.push_back(place_data(line.where, sources));
    lines.back().update({{"ptx", code_data(line.ptx, most)}, {"sass", code_data(line.sass, most)}});
  }
  return {{"kernel", clipped_line(listing.kernel)},
          {"why_no_sass", clipped_line(listing.why_no_sass, kLongestSentence)},
          {"lines", lines},
          {"more_lines", listing.lines.size() - kept}};
}

/// Keeps the groups that fit, and counts the rest among the others.
void fit_groups(report::LaunchSummary& summary, std::size_t room) {
  while (summary.groups.size() > room / kGroupBytes) {
    const auto cheapest =
        std::ranges::min_element(summary.groups, {}, &report::LaunchGroup::seconds);
    summary.other_launches += cheapest->launches;
    summary.other_seconds += cheapest->seconds;
    summary.groups.erase(cheapest);
  }
}

std::string total_text(const report::LaunchSummary& summary) {
  return summary.launches == 0 ? "" : report::duration_text(summary.seconds);
}

}  // namespace

std::optional<CellProfile> profile_of_run(const ProgramResult& program) {
  CellProfile profile{.listings = program.listings};
  for (const LaunchRecord& launch : program.run.launches) {
    if (!launch.estimate) continue;
    profile.card = launch.estimate->card;
    profile.answer.push_back(launch);
  }
  if (profile.answer.empty() && profile.listings.empty()) return std::nullopt;
  return profile;
}

Json profile_data(const Section& section, std::size_t room) {
  if (!section.result.profile) return nullptr;
  const CellProfile& profile = *section.result.profile;
  const report::SourceLines sources(profile.sources.empty() ? section.sources : profile.sources);
  report::LaunchSummary answer = report::summarise(profile.answer);
  report::LaunchSummary model = report::summarise(profile.model);
  std::string size;
  if (!profile.variables.empty())
    size = "At the benchmark size: " + report::variables_text(profile.variables);
  if (const CaseResult* largest = report::largest_estimated_case(section.result);
      answer.launches == 0 && largest != nullptr) {
    answer = report::summarise(largest->launches);
    model = {};  // It is of another size.
    size = fmt::format("In the largest case, \"{}\": {}", largest->name,
                       report::variables_text(largest->variables));
  }
  const std::string card = answer.groups.empty() ? profile.card : answer.groups[0].estimate->card;
  fit_groups(answer, room);
  fit_groups(model, room);

  Json groups = Json::array(), model_points = Json::array(), listings = Json::array();
  for (const report::LaunchGroup& group : answer.groups)
    groups.push_back(group_data(group, sources));
  for (const report::LaunchGroup& group : model.groups) model_points.push_back(point_data(group));
  const std::size_t listing_room = room / 3;
  const std::size_t listed = std::min(profile.listings.size(), listing_room / kListedKernelBytes);
  for (std::size_t i = 0; i < listed; ++i)
    listings.push_back(listing_data(profile.listings[i], sources, listing_room / listed));
  return {{"card", clipped_line(report::card_text(card))},
          {"size", clipped_line(size, kLongestSentence)},
          {"problem", clipped_line(profile.problem, kLongestSentence)},
          {"total", total_text(answer)},
          {"model_total", total_text(model)},
          {"comparison", report::comparison_text(answer.seconds, model.seconds)},
          {"groups", groups},
          {"others", report::others_text(answer)},
          {"model_points", model_points},
          {"listings", listings},
          {"more_listings", profile.listings.size() - listed}};
}

}  // namespace workbook::page
