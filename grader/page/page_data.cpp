#include "page/page_data.hpp"

#include <fmt/core.h>
#include <md4c-html.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "page/excerpt.hpp"
#include "page/profile_data.hpp"
#include "page/steps_data.hpp"
#include "report/json.hpp"
#include "report/points.hpp"
#include "text/unicode.hpp"

namespace workbook::page {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kLongestMessage = 2000, kLongestOutput = 128'000;
constexpr std::size_t kMostFindings = 60, kFindingsOfOtherCases = 3, kMostValues = 8192;

Json shape_data(Dim3 shape) { return Json::array({shape.x, shape.y, shape.z}); }

std::string lesson_html(std::string_view markdown) {
  std::string html;
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* to) {
    static_cast<std::string*>(to)->append(text, size);
  };
  md_html(markdown.data(), markdown.size(), append, &html, MD_FLAG_TABLES | MD_FLAG_NOHTML, 0);
  return html;
}

/// Errors come first, and so are the last to be cut.
void add_findings(Json& owner, std::vector<Finding> findings, std::size_t most) {
  std::stable_partition(findings.begin(), findings.end(),
                        [](const Finding& finding) { return finding.severity == Severity::error; });
  const std::size_t kept = std::min(findings.size(), most);
  owner["more_findings"] = findings.size() - kept;
  findings.resize(kept);
  Json list = Json::array();
  for (Finding& finding : findings) {
    finding.message = shortened(finding.message, kLongestMessage);
    finding.advice = shortened(finding.advice, kLongestMessage);
    std::erase_if(finding.values, [](const SourceValue& value) {
      return value.name.size() + value_text(value).size() > kLongestMessage;
    });
    finding.values.resize(std::min(finding.values.size(), kMostFindings));
    list.push_back(report::json_of(finding));
  }
  owner["findings"] = std::move(list);
}

Json case_data(const CaseResult& result, bool reported, std::size_t room) {
  Json data = {{"name", result.name},
               {"device", name_of(result.device)},
               {"verdict", name_of(result.verdict)},
               {"hidden", result.hidden},
               {"variables", result.variables},
               {"remarks", result.remarks},
               {"not_checked", result.not_checked}};
  const std::size_t most = std::min(reported ? kMostFindings : kFindingsOfOtherCases,
                                    room / kLongestMessage + (reported ? 1 : 0));
  add_findings(data, result.findings, most);
  data["output"] = reported ? shortened(result.output, std::min(kLongestOutput, room)) : "";
  return data;
}

/// Summed over the launches.
Json line_data(const std::vector<LaunchRecord>& launches, std::size_t most) {
  std::map<SourceLine, Counters> totals;
  for (const LaunchRecord& launch : launches) {
    for (const LineCounters& line : launch.lines) totals[line.where] += line.counters;
  }
  LaunchRecord all;
  for (const auto& [where, counters] : totals) {
    if (all.lines.size() < most) all.lines.push_back({where, counters});
  }
  return report::json_of(all).value("lines", Json::array());
}

/// The states are in runs. Values are kept for the elements around the first that is wrong.
Json output_data(const OutputMap& map, std::size_t room) {
  std::vector<std::size_t> runs;  // A state, then the index at which its run ends.
  for (std::size_t i = 0; i < map.states.size(); ++i) {
    if (i == 0 || map.states[i] != map.states[i - 1]) {
      if (runs.size() > room / 40) break;
      runs.insert(runs.end(), {static_cast<std::size_t>(map.states[i]), 0});
    }
    runs.back() = i + 1;
  }
  const auto bad = std::find_if(map.states.begin(), map.states.end(), [](ElementState state) {
    return state != ElementState::right && state != ElementState::padding;
  });
  const std::size_t size = std::min(map.expected.size(), map.got.size());
  const std::size_t count = std::min({size, kMostValues, room / 100});
  const std::size_t centre = bad == map.states.end() ? 0 : bad - map.states.begin();
  const std::size_t first = std::min(centre - std::min(centre, count / 2), size - count);
  const auto texts = [&](const std::vector<double>& values) {
    std::vector<std::string> shown;
    for (std::size_t i = first; i < first + count; ++i) {
      const auto narrow = static_cast<float>(values[i]);
      shown.push_back(narrow == values[i] ? fmt::format("{}", narrow)
                                          : fmt::format("{:.10g}", values[i]));
    }
    return shown;
  };
  return {{"name", map.name},     {"length", map.states.size()},     {"runs", runs},
          {"first_value", first}, {"expected", texts(map.expected)}, {"got", texts(map.got)}};
}

Json launch_data(const LaunchTrace& launch) {
  Json blocks = Json::array();
  for (const auto& [number, block] : launch.blocks) {
    std::vector<std::int64_t> steps;
    for (const TracedAccess& step : block.steps) {
      steps.insert(steps.end(), {step.warp, step.site, step.pattern, step.base});
    }
    blocks.push_back({{"number", number}, {"partial", block.dropped > 0}, {"steps", steps}});
  }
  return {{"number", launch.number},         {"kernel", launch.kernel},
          {"grid", shape_data(launch.grid)}, {"block", shape_data(launch.block)},
          {"complete", launch.complete},     {"blocks", blocks}};
}

Json trace_data(const Trace& trace, const MatrixCode& matrices) {
  constexpr const char* kSpaces[] = {"global", "shared", "constant", "local"};
  constexpr const char* kTypes[] = {"read", "write", "atomic"};
  constexpr std::uint64_t kBankRowBytes = 128;
  Json arrays = Json::array(), sites = Json::array(), patterns = Json::array(),
       launches = Json::array();
  for (const Array& array : trace.arrays) {
    arrays.push_back({{"name", array.name},
                      {"space", kSpaces[static_cast<int>(array.space)]},
                      {"alignment", array.address % kBankRowBytes},
                      {"length", array.bytes / array.element_bytes},
                      {"element_bytes", array.element_bytes}});
  }
  for (const AccessSite& site : trace.sites) {
    sites.push_back({{"array", site.array},
                     {"type", kTypes[static_cast<int>(site.type)]},
                     {"file", site.where.file},
                     {"line", site.where.line},
                     {"bytes", site.bytes},
                     {"moves_fragment", matrices.fragment_moves.contains(site.where)}});
  }
  for (const Pattern& pattern : trace.patterns) {
    patterns.push_back(Json::array({pattern.lanes, pattern.offsets}));
  }
  for (const LaunchTrace& launch : trace.launches) launches.push_back(launch_data(launch));
  return {{"arrays", arrays},
          {"sites", sites},
          {"patterns", patterns},
          {"launches", launches},
          {"launch_count", trace.launch_count}};
}

Json watched_data(const Section& section, std::size_t room) {
  const CaseResult& watched = section.watched;
  Json outputs = Json::array();
  for (const OutputMap& map : watched.outputs) {
    if (map.states.empty()) continue;
    outputs.push_back(output_data(map, room / watched.outputs.size()));
  }
  const std::vector<Finding>& findings = watched.findings;
  return {{"name", watched.name},
          {"lines", line_data(watched.launches, room / 50)},
          {"outputs", outputs},
          {"row_lengths", section.row_lengths},
          {"trace", section.trace
                        ? trace_data(excerpt(*section.trace, findings, room), section.matrices)
                        : Json()},
          {"why_no_trace", section.why_no_trace}};
}

/// Takes `bytes` from `room`, if they fit.
bool take_room(std::size_t bytes, std::size_t& room) {
  if (bytes > room) return false;
  room -= bytes;
  return true;
}

/// The reported case's own come first: it may have failed on a GPU, and be watched on the
/// simulator.
Json picture_data(const Section& section, std::size_t& room) {
  const CellResult& result = section.result;
  Json list = Json::array();
  if (result.reported_case) list = report::json_of_pictures(result.cases.at(*result.reported_case));
  if (list.empty()) list = report::json_of_pictures(section.watched);
  for (Json& pictures : list) {
    if (take_room(pictures.dump(-1, ' ', false, Json::error_handler_t::replace).size(), room))
      continue;
    for (const char* key : {"expected", "actual", "difference"}) pictures[key] = "";
  }
  return list;
}

Json matrix_data(const MatrixCode& code, std::size_t room) {
  constexpr std::size_t kMostLines = 12;
  Json list = Json::array();
  for (const MatrixInstruction& instruction : code.instructions) {
    Json lines = Json::array(), grids = Json::array();
    for (const SourceLine& where : instruction.lines) {
      if (lines.size() < kMostLines) lines.push_back({{"file", where.file}, {"line", where.line}});
    }
    for (const FragmentGrid& grid : instruction.grids) {
      grids.push_back({{"name", grid.name},
                       {"type", ptx::name_of(grid.element)},
                       {"bits", ptx::bits_of(grid.element)},
                       {"rows", grid.rows},
                       {"columns", grid.columns},
                       {"copies", grid.copies},
                       {"owners", grid.owners}});
    }
    Json data = {{"opcode", instruction.opcode},
                 {"spelling", instruction.spelling},
                 {"lines", lines},
                 {"grids", grids}};
    if (take_room(data.dump(-1, ' ', false, Json::error_handler_t::replace).size(), room))
      list.push_back(std::move(data));
  }
  return {{"instructions", list}, {"left_out", code.instructions.size() - list.size()}};
}

Json part_data(const std::vector<Part>& parts) {
  Json list = Json::array();
  for (const Part& part : parts) {
    list.push_back({{"name", part.name},
                    {"score", report::part_score_text(part)},
                    {"tone", !part.points     ? "note"
                             : part.is_lost() ? "fail"
                                              : "pass"},
                    {"detail", shortened(part.detail, kLongestMessage)}});
  }
  return list;
}

Json section_data(const Section& section, std::size_t room) {
  const CellResult& result = section.result;
  Json cases = Json::array(), sources = Json::array();
  for (std::size_t i = 0; i < result.cases.size(); ++i) {
    cases.push_back(case_data(result.cases[i], result.reported_case == i, room));
  }
  for (const auto& [file, text] : section.sources) {
    sources.push_back({{"file", file}, {"text", shortened(text, room / section.sources.size())}});
  }
  Json data = {{"id", result.id},
               {"title", result.title},
               {"file", result.file},
               {"is_program", section.is_program},
               {"verdict", name_of(result.verdict)},
               {"points", report::points_text(result.points)},
               {"max_points", report::points_text(result.max_points)},
               {"parts", part_data(result.parts)},
               {"notice", result.notice},
               {"has_hidden_cases", result.has_hidden_cases},
               {"diagnostics", shortened(result.diagnostics, std::min(kLongestOutput, room))},
               {"reported_case", result.reported_case ? Json(*result.reported_case) : Json()},
               {"cases", cases},
               {"sources", sources},
               {"lesson", lesson_html(shortened(section.lesson, room))},
               {"steps", steps_data(section.steps, section.has_only_steps ? room : room / 3)},
               {"has_only_steps", section.has_only_steps},
               {"matrices", matrix_data(section.matrices, room / 2)},
               {"watched", watched_data(section, room)}};
  if (result.profile) data["profile"] = profile_data(section, room);
  add_findings(data, result.findings, std::min(kMostFindings, room / kLongestMessage + 1));
  return data;
}

}  // namespace

std::string shortened(std::string_view text, std::size_t most_bytes) {
  const std::string_view kept = utf8_prefix(text, most_bytes);
  if (kept.size() == text.size()) return terminal_safe(text);
  return fmt::format("{}\n[{} more bytes are left out, to keep the page small]",
                     terminal_safe(kept), text.size() - kept.size());
}

std::size_t busy_sections(const std::vector<Section>& sections) {
  const auto is_busy = [](const Section& section) { return !section.result.cases.empty(); };
  return std::max<std::size_t>(std::count_if(sections.begin(), sections.end(), is_busy), 1);
}

std::string page_data(const std::vector<Section>& sections, std::size_t room) {
  Json data = Json::array();
  for (const Section& section : sections) data.push_back(section_data(section, room));
  // Pictures cannot be cut, so all cells draw on one room: failures first, and lessons last.
  std::size_t picture_room = room * busy_sections(sections);
  for (const bool passed : {false, true}) {
    for (std::size_t i = 0; i < sections.size(); ++i) {
      if ((sections[i].result.verdict == Verdict::pass) == passed)
        data[i]["pictures"] = picture_data(sections[i], picture_room);
    }
  }
  for (std::size_t i = 0; i < sections.size(); ++i) {
    Json& kept = data[i]["lesson_pictures"] = Json::array();
    for (const auto& [address, uri] : sections[i].lesson_pictures) {
      if (take_room(uri.size(), picture_room)) kept.push_back({{"address", address}, {"uri", uri}});
    }
  }
  return data.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace workbook::page
