// Cuts the PTX of a batch into one module for each copy of the source, and compares modules.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace workbook::mutation {

/// Of one width for every copy, so that one can replace another inside a mangled name.
std::string namespace_of_copy(std::size_t copy);
std::string without_copy_namespaces(const std::string& message);

class PtxSlices {
 public:
  explicit PtxSlices(const std::string& ptx);

  /// All that belongs to this copy or to none. The variables in `symbols` lose their namespace,
  /// since the grader finds them by name.
  std::string module_of(std::size_t copy, const std::vector<std::string>& symbols) const;

 private:
  struct Slice {
    std::string text;
    std::string symbol;  ///< The first that lies in a copy's namespace.
    std::optional<std::size_t> copy;
  };
  std::vector<Slice> slices_;
};

/// Equal for two modules that differ only in names and line numbers.
std::string code_fingerprint(const std::string& ptx);

}  // namespace workbook::mutation
