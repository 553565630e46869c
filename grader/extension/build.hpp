// Builds a PyTorch extension into a library that carries its records, through the cache.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "extension/object.hpp"
#include "extension/request.hpp"

namespace workbook::extension {

struct Outcome {
  std::vector<Finding> findings;  ///< As in Compiled. With an error, there is no library.
  std::string diagnostics;
  std::vector<std::string> remarks;
  std::map<std::string, std::string> texts;
  std::vector<Way> ways;  ///< For each source.
};

/// Throws Error when the machine is at fault.
Outcome build(const Toolkit& toolkit, const Request& request, const Announce& announce);

}  // namespace workbook::extension
