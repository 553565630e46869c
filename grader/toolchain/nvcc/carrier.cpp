#include "toolchain/nvcc/carrier.hpp"

#include <fmt/core.h>

#include "ptx/outline.hpp"
#include "storage/assets.hpp"
#include "storage/installation.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"
#include "toolchain/nvcc/flags.hpp"

namespace workbook {
namespace {

/// As the text of a C string.
std::string in_octal(std::string_view text) {
  std::string escaped;
  for (const unsigned char c : text) escaped += fmt::format("\\{:03o}", c);
  return escaped;
}

/// Assembly with a host symbol for each that `ptx` defines or needs, so that the linker takes from
/// a static library the objects whose device code is needed, as nvlink would.
std::string device_symbols(std::string_view ptx) {
  using Linkage = ptx::Statement::Linkage;
  std::string assembly;
  for (const ptx::Statement& statement : ptx::outline(ptx)) {
    const bool is_built_in =
        is_one_of(statement.name, {"vprintf", "malloc", "free", "__assertfail"});
    if (statement.linkage == Linkage::external && !is_built_in &&
        statement.text.find(".shared") == std::string_view::npos) {
      assembly += fmt::format(".globl device.{}\n", statement.name);
    } else if (statement.linkage != Linkage::internal && statement.linkage != Linkage::external &&
               statement.kind != ptx::Statement::Kind::prototype) {
      assembly += fmt::format(".weak device.{0}\n.set device.{0}, 0\n", statement.name);
    }
  }
  return assembly;
}

}  // namespace

std::filesystem::path write_carrier(const BuildDirectory& directory, const ObjectRecord& record,
                                    const std::string& name) {
  const bool relocatable = !record.ptx.empty() && NvccFlags(record.unit.flags).is_relocatable();
  write_file(directory.path(name + ".record"), record_bytes(record));
  write_file(
      directory.path(name + ".c"),
      fill_template(asset("toolchain/assets/carrier.c.in"),
                    {{"record", directory.path(name + ".record")},
                     {"starts_grader", record.unit.extension ? "0" : "1"},
                     {"grader", in_octal(running_program().native())},
                     {"device_symbols", relocatable ? in_octal(device_symbols(record.ptx)) : ""},
                     {"relocatable", relocatable ? "1" : "0"},
                     {"module_id", record.module_id}}));
  return directory.path(name + ".c");
}

}  // namespace workbook
