// What the runtime knows of the causes of a device's findings, which the device cannot know.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "device/finding.hpp"
#include "device/launch.hpp"

namespace workbook::runtime {

struct KnownCauses {
  struct Race {
    std::string message;  ///< When empty, the device's stays.
    std::string advice;
  };

  std::map<int, Race> races;                     ///< By the call that made the earlier access.
  std::map<std::string, std::string> unwritten;  ///< Advice, by the array that is read.
  std::function<void(Finding&)> in_graph;        ///< Set while a node of a graph runs.

  /// Rewords `finding` if its cause is known.
  void explain(Finding& finding) const {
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
};

}  // namespace workbook::runtime
