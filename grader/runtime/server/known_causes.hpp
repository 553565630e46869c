// What the runtime knows of the causes of a device's findings, which the device cannot know.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "device/finding.hpp"
#include "device/launch.hpp"
#include "text/strings.hpp"

namespace workbook::runtime {

struct KnownCauses {
  struct Race {
    std::string message;  ///< When empty, the device's stays.
    std::string advice;
  };

  /// Their names, by call. The device takes them for copies.
  std::map<int, std::string_view> library_calls;

  std::map<int, Race> races;                     ///< By the call that made the earlier access.
  std::map<std::string, std::string> unwritten;  ///< Advice, by the array that is read.
  std::function<void(Finding&)> in_graph;        ///< Set while a node of a graph runs.

  /// Rewords `finding` if its cause is known.
  void explain(Finding& finding) const {
    if (finding.kind == FindingKind::race) name_library_calls(finding);
    if (finding.kind == FindingKind::race && finding.where.file == kHostCallFile) {
      const auto found = races.find(finding.where.line);
      if (found != races.end()) {
        if (!found->second.message.empty()) finding.message = found->second.message;
        finding.advice = found->second.advice;
      }
    } else if (finding.kind == FindingKind::uninitialized && finding.element) {
      const auto found = unwritten.find(finding.element->array);
      if (found != unwritten.end()) finding.advice = found->second;
    }
    if (in_graph) in_graph(finding);
  }

  void name_library_calls(Finding& race) const {
    for (const auto& [line, lead] : {std::pair(race.where, ": "), std::pair(race.other, "and ")}) {
      const auto found = library_calls.find(line.line);
      if (line.file != kHostCallFile || found == library_calls.end()) continue;
      race.message = replace_all(race.message, std::string(lead) + "a copy or fill",
                                 std::string(lead).append(found->second));
    }
  }
};

}  // namespace workbook::runtime
