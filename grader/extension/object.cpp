#include "extension/object.hpp"

#include <fmt/core.h>

#include "extension/object_cache.hpp"
#include "storage/files.hpp"

namespace workbook::extension {

const char* name_of(Way way) {
  return way == Way::cached ? "cached" : way == Way::kernels ? "kernels" : "whole";
}

Object object_of(const Toolkit& toolkit, const Unit& unit, const Announce& announce) {
  const ObjectCache cache(toolkit, unit);
  if (std::optional<Object> known = cache.unchanged()) return std::move(*known);
  announce(
      fmt::format("compiling {} with PyTorch's headers, which can take a minute", unit.source));
  const TemporaryFolder scratch;
  BuiltObject built = compile_object(toolkit, unit, scratch.path() / "unit.o");
  Object object{.report = std::move(built.report), .record = std::move(built.record)};
  if (object.report.failed) return object;
  object.host_code = read_file(scratch.path() / "unit.o");
  cache.keep(object, built.inputs, "");
  return object;
}

}  // namespace workbook::extension
