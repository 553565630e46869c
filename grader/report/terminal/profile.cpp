#include "report/terminal/profile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/terminal/layout.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

constexpr std::size_t kLineColumn = 6, kFigureColumn = 10, kFigureColumns = 4;

struct ProfileFigure {
  std::string text;  ///< Empty where the line does nothing of the kind.
  bool costly = false;
};

ProfileFigure sectors_a_request(std::uint64_t sectors, std::uint64_t requests,
                                std::uint64_t bytes) {
  if (requests == 0) return {};
  const std::uint64_t fewest = std::max(requests, bytes / kSectorBytes);
  return {fmt::format("{:.1f}", static_cast<double>(sectors) / static_cast<double>(requests)),
          sectors >= 2 * fewest};
}

std::vector<ProfileFigure> profile_figures(const Counters& counts) {
  const std::uint64_t conflicts = counts.shared_load_conflicts + counts.shared_store_conflicts;
  const bool uses_shared = counts.shared_load_requests + counts.shared_store_requests > 0;
  return {sectors_a_request(counts.global_load_sectors, counts.global_load_requests,
                            counts.global_load_bytes),
          sectors_a_request(counts.global_store_sectors, counts.global_store_requests,
                            counts.global_store_bytes),
          {uses_shared ? std::to_string(conflicts) : "", conflicts > 0},
          {counts.branches > 0 ? std::to_string(counts.divergent_branches) : "",
           counts.divergent_branches * 4 > counts.branches}};
}

/// A costly figure is marked, and not by colour alone.
std::string profile_row(const std::string& label, const std::vector<ProfileFigure>& figures,
                        std::string_view source, const Style& style) {
  std::string row = fmt::format("{:>{}}", label, kLineColumn);
  for (const ProfileFigure& figure : figures) {
    row += style.paint(
        figure.costly ? Colour::warning : Colour::plain,
        fmt::format("{:>{}}{}", figure.text, kFigureColumn - 1, figure.costly ? "!" : " "));
  }
  const int room = style.width - static_cast<int>(kLineColumn + kFigureColumn * kFigureColumns + 1);
  row += " " + clipped(displayable(trim(source), style), std::max(room, 20), style);
  return row.substr(0, row.find_last_not_of(' ') + 1) + "\n";
}

std::string profile_of_kernel(const KernelTotals& kernel,
                              const std::map<std::string, std::vector<std::string>>& sources,
                              const Style& style) {
  std::string text = wrapped(
      {{kernel.record.kernel, Colour::strong},
       {fmt::format(": {} launch{}, {}", kernel.launches, kernel.launches == 1 ? "" : "es",
                    counted(kernel.record.counters->warp_instructions, "warp instruction"))}},
      style);
  text += profile_row("", {{"sectors"}, {"sectors"}, {"bank"}, {"divergent"}}, "", style);
  text += profile_row("line", {{"a load"}, {"a store"}, {"conflicts"}, {"branches"}}, "", style);
  std::string file;
  for (const LineCounters& line : kernel.record.lines) {
    const std::vector<ProfileFigure> figures = profile_figures(line.counters);
    const auto source = sources.find(line.where.file);
    const auto number = static_cast<std::size_t>(line.where.line);
    if (source == sources.end() || number == 0 || number > source->second.size() ||
        std::all_of(figures.begin(), figures.end(),
                    [](const ProfileFigure& figure) { return figure.text.empty(); })) {
      continue;
    }
    if (file != line.where.file) text += paragraph(file = line.where.file, style, 2, Colour::faint);
    text += profile_row(std::to_string(number), figures, source->second[number - 1], style);
  }
  return text + profile_row("all", profile_figures(*kernel.record.counters), "", style) + "\n";
}

}  // namespace

std::string profile_text(const std::vector<KernelTotals>& kernels,
                         const std::map<std::string, std::string>& texts, const Style& style) {
  std::map<std::string, std::vector<std::string>> sources;
  for (const auto& [file, text] : texts) sources[file] = split_lines(text);
  std::string text;
  for (const KernelTotals& kernel : kernels) {
    if (kernel.record.counters) text += profile_of_kernel(kernel, sources, style);
  }
  if (text.empty()) return "No kernel ran, so there is nothing to profile.\n";
  return text + paragraph(
                    "Sectors are the 32-byte pieces of global memory in one warp's request: 32 "
                    "neighbouring floats take 4. A ! marks twice the sectors that the bytes need, "
                    "any bank conflict, and branches that split over a quarter of their warps.",
                    style, 0, Colour::faint);
}

}  // namespace workbook
