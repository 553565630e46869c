// Compiles one source of an extension, as little of it as has changed.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "toolchain/nvcc/object_build.hpp"

namespace workbook::extension {

/// How much was compiled.
enum class Way { cached, kernels, whole };
const char* name_of(Way way);

/// Tells the user of a wait. It is called on many threads.
using Announce = std::function<void(const std::string&)>;

struct Object {
  ToolReport report;
  ObjectRecord record;
  std::string host_code;         ///< The bytes of an object file, without the record.
  std::vector<int> host_lines;   ///< Those of its HostView, when that code was compiled.
  std::set<std::string> inputs;  ///< Every file that it was made from, unless it is cached.
  Way way = Way::whole;
};

/// Throws Error when the machine is at fault.
Object object_of(const Toolkit& toolkit, const Unit& unit, const Announce& announce);

}  // namespace workbook::extension
