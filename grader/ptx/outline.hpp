// Reads the parts of a module as text, for code that links, edits or quotes PTX. Unlike the parser
// it takes any bytes, since it also serves to explain PTX that ptxas has refused.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace workbook::ptx {

/// A top-level part of a module. Its members are views into the module's text.
struct Statement {
  /// `header` is .version, .target or .address_size. `other` includes .file and .section.
  enum class Kind { header, variable, prototype, function, kernel, other };
  enum class Linkage { internal, visible, weak, external };

  Kind kind = Kind::other;
  Linkage linkage = Linkage::internal;
  std::string_view text, name;
  std::string_view heading;      ///< Of a function or a kernel: the text before its body.
  std::string_view initialiser;  ///< Of a variable: the first token after `=`.

  bool has_body() const { return kind == Kind::function || kind == Kind::kernel; }
};

std::vector<Statement> outline(std::string_view text);

struct LineTable {
  struct Row {
    std::size_t offset = 0;  ///< Of the `.loc` in the text.
    std::uint32_t file = 0, line = 0;
  };
  std::map<std::uint32_t, std::string> files;
  std::vector<Row> rows;
};

LineTable line_table(std::string_view text);

/// From the comment with which nvcc starts a module: 13000 for CUDA 13.0, and 12060 for 12.6.
std::optional<int> cuda_release(std::string_view text);

}  // namespace workbook::ptx
