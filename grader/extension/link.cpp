#include "extension/link.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "extension/symbols.hpp"
#include "storage/environment.hpp"
#include "text/strings.hpp"
#include "toolchain/build_directory.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/cuda_libraries.hpp"
#include "toolchain/diagnostics.hpp"
#include "toolchain/host_compiler.hpp"
#include "toolchain/installed.hpp"
#include "toolchain/nvcc/carrier.hpp"
#include "toolchain/nvcc/link.hpp"
#include "toolchain/nvcc/missing_calls.hpp"

namespace workbook::extension {
namespace {

bool needs_a_gpu(const std::string& symbol) {
  return plain_name(symbol) == symbol && (library_with_function(symbol) != nullptr ||
                                          is_in_namespace(symbol, {"3c104cuda", "2at4cuda"}));
}

/// The interpreter and the libraries that it has loaded may define any other.
bool is_the_users_to_define(const std::string& symbol) {
  return symbol.starts_with("_Z") &&
         !is_in_namespace(symbol, {"2at", "3c10", "5torch", "6caffe2", "8pybind11", "S"});
}

/// What the linker said, sorted.
struct Complaints {
  std::set<std::string> missing_calls;
  std::string errors;  ///< About what the user's code lacks.
  std::string others;
};

Complaints complaints_in(const std::string& output) {
  constexpr std::string_view kUndefined = "warning: undefined reference to `";
  Complaints complaints;
  for (const std::string& line : split_lines(output)) {
    const std::size_t at = line.find(kUndefined);
    if (at == std::string::npos) {
      if (!line.ends_with("':") && !line.ends_with("' follow")) complaints.others += line + "\n";
      continue;
    }
    const std::string symbol = split(line.substr(at + kUndefined.size()), '\'').front();
    if (needs_a_gpu(symbol)) {
      complaints.missing_calls.insert(symbol);
    } else if (is_the_users_to_define(symbol)) {
      complaints.errors +=
          fmt::format("{}undefined reference to `{}'\n", line.substr(0, at), demangled(symbol));
    }
  }
  return complaints;
}

CacheEntry library_entry(const std::vector<Object>& objects, const Words& ldflags) {
  Words ingredients = {"extension library 1", program_identity(find_host_compiler()),
                       std::filesystem::current_path(), environment_value("LIBRARY_PATH")};
  for (const Object& object : objects)
    ingredients = ingredients + Words{object.host_code, record_bytes(object.record)};
  NvccFlags libraries;
  for (std::size_t i = 0; i < ldflags.size(); ++i) {
    if (ldflags[i].starts_with("-l") || ldflags[i].starts_with("-L"))
      libraries.take(std::span(ldflags).subspan(i));
  }
  for (const std::string& word : ldflags + possible_libraries(libraries)) {
    std::error_code missing;
    ingredients.push_back(std::filesystem::is_regular_file(word, missing) ? program_identity(word)
                                                                          : word);
  }
  return CacheEntry(ingredients);
}

}  // namespace

ToolReport link_library(const std::vector<Object>& objects, const Request& request) {
  const Words ldflags = without_cuda_libraries(request.ldflags);
  const CacheEntry cached = library_entry(objects, ldflags);
  if (const std::optional<std::string> library = cached.read("so")) {
    update_file(request.output, *library, 0755);
    return {};
  }
  BuildDirectory directory({}, {}, "");
  directory.work_in(std::filesystem::current_path(), {});
  Words command = {find_host_compiler(),
                   "-shared",
                   "-fPIC",
                   "-o",
                   directory.path("library"),
                   "-Wl,-Bsymbolic,-z,defs,--warn-unresolved-symbols,--no-demangle"};
  std::vector<ObjectRecord> records;
  for (const Object& object : objects) {
    const std::string name =
        fmt::format("{}-{}", records.size(),
                    plain_name(std::filesystem::path(object.record.unit.source).stem().native()));
    write_file(directory.path(name + ".o"), object.host_code);
    command = command + Words{directory.path(name + ".o"), "-xc",
                              write_carrier(directory, object.record, name), "-xnone"};
    records.push_back(object.record);
  }
  ProcessResult result = directory.run(command + ldflags);
  const Complaints complaints = complaints_in(result.output);
  if (result.exit_status == 0 && complaints.errors.empty() && !complaints.missing_calls.empty()) {
    command.push_back(define_missing_calls(directory, complaints.missing_calls, true));
    result = directory.run(command + ldflags);
  }
  ToolReport report;
  if (result.exit_status != 0 || !complaints.errors.empty()) {
    const SourceSet sources = named_sources(records);
    const std::string output = complaints_in(result.output).others + complaints.errors;
    report.add(1, shown_diagnostics(output, sources), parse_diagnostics(output, sources));
    return report;
  }
  const std::string library = directory.read_output("library");
  cached.write("so", library);
  update_file(request.output, library, 0755);
  return report;
}

}  // namespace workbook::extension
