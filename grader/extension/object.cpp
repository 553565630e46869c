#include "extension/object.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "extension/blame.hpp"
#include "extension/host_view.hpp"
#include "extension/lean_headers.hpp"
#include "extension/object_cache.hpp"
#include "extension/ptx_match.hpp"
#include "extension/slice.hpp"
#include "storage/files.hpp"

namespace workbook::extension {
namespace {

bool can_be_sliced(const Unit& unit) {
  const NvccFlags flags(unit.flags);
  return language_of(unit.source, flags) == "cu" && !flags.is_relocatable();
}

/// The source's slice, if that gives the very code of `whole`; otherwise empty.
std::string proven_slice(const Toolkit& toolkit, const Passes& source, const ObjectRecord& whole) {
  ObjectRecord record{.unit = whole.unit,
                      .module_id = whole.module_id,
                      .slice = slice_of(source.device, source.files, whole.ptx)};
  record.unit.skips_ptxas = true;
  const BuiltObject built = compile_slice(toolkit, record);
  return !built.report.failed && has_same_code(built.record.ptx, whole.ptx) ? record.slice : "";
}

/// Compiles `unit`, or `as_compiled` in its place. `source` is null if it has a fault.
Object compile_whole(const Toolkit& toolkit, const Unit& unit, const Unit& as_compiled,
                     const Passes* source) {
  const TemporaryFolder scratch;
  std::string slice;
  BuiltObject built =
      compile_object(toolkit, as_compiled, scratch.path() / "unit.o", [&](ObjectRecord record) {
        record.unit = unit;
        if (source != nullptr && can_be_sliced(unit))
          slice = proven_slice(toolkit, *source, record);
      });
  Object object{.report = std::move(built.report),
                .record = std::move(built.record),
                .inputs = source == nullptr ? built.inputs : source->inputs};
  object.record.unit = unit;
  object.record.slice = std::move(slice);
  if (!object.report.failed) object.host_code = read_file(scratch.path() / "unit.o");
  return object;
}

Object compile_leanly(const Toolkit& toolkit, const Unit& unit, const Passes& source) {
  const TemporaryFolder headers;
  if (const std::optional<Unit> lean = with_lean_headers(toolkit, unit, source, headers.path())) {
    Object object = compile_whole(toolkit, unit, *lean, &source);
    if (!object.report.failed || is_users_mistake(object.report, source)) return object;
  }
  return compile_whole(toolkit, unit, unit, &source);
}

/// Elsewhere the slice may draw warnings of its own, as of a constant that only host code uses.
void keep_warnings_of_device_code(ToolReport& report, const Passes& source) {
  const std::vector<bool> hidden = hidden_from_host(source.device);
  std::set<std::pair<std::string_view, int>> lines;
  for (std::size_t i = 0; i < hidden.size(); ++i) {
    const Preprocessed::Place& place = source.device.places[i];
    if (hidden[i]) lines.emplace(source.files[place.file].shown, place.line);
  }
  std::erase_if(report.findings, [&](const Finding& finding) {
    return finding.severity == Severity::note &&
           !lines.contains({finding.where.file, finding.where.line});
  });
  if (report.findings.empty() && report.output.find("ptxas ") == std::string::npos)
    report.output.clear();
}

/// `old`'s host code, with today's kernels. Nothing if only a whole compile can tell.
std::optional<Object> compile_kernels(const Toolkit& toolkit, const Object& old,
                                      const Passes& source, const HostView& view) {
  ObjectRecord record = old.record;
  record.slice = slice_of(source.device, source.files, old.record.ptx);
  record.files = source.files;
  for (ObjectRecord::File& file : record.files) {
    // The line tables add spellings that the preprocessor lacks.
    const auto known = std::ranges::find(old.record.files, file.path, &ObjectRecord::File::path);
    if (known == old.record.files.end()) continue;
    for (const std::string& spelling : known->spellings) {
      if (std::ranges::count(file.spellings, spelling) == 0) file.spellings.push_back(spelling);
    }
  }
  note_moved_lines(old.host_lines, view, record.files);
  BuiltObject built = compile_slice(toolkit, record);
  if (built.report.failed ? !is_users_mistake(built.report, source)
                          : !has_same_interface(built.record.ptx, old.record.ptx))
    return std::nullopt;
  keep_warnings_of_device_code(built.report, source);
  return Object{.report = std::move(built.report),
                .record = std::move(built.record),
                .host_code = old.host_code,
                .inputs = source.inputs,
                .way = Way::kernels};
}

}  // namespace

const char* name_of(Way way) {
  return way == Way::cached ? "cached" : way == Way::kernels ? "kernels" : "whole";
}

Object object_of(const Toolkit& toolkit, const Unit& unit, const Announce& announce) {
  const ObjectCache cache(toolkit, unit);
  if (std::optional<Object> known = cache.unchanged()) return std::move(*known);
  std::optional<Passes> source;
  if (std::optional<PreprocessedUnit> read = preprocess_unit(toolkit, unit))
    source.emplace(std::move(*read));
  const HostView view = source ? host_view(*source) : HostView{};
  if (const std::optional<Object> old = source ? cache.with_host_view(view.hash) : std::nullopt) {
    if (std::optional<Object> object = compile_kernels(toolkit, *old, *source, view)) {
      cache.keep(*object);
      return std::move(*object);
    }
  }
  announce(
      fmt::format("compiling {} with PyTorch's headers, which can take a minute", unit.source));
  Object object =
      source ? compile_leanly(toolkit, unit, *source) : compile_whole(toolkit, unit, unit, nullptr);
  object.host_lines = view.lines;
  cache.keep(object, object.record.slice.empty() ? "" : view.hash);
  return object;
}

}  // namespace workbook::extension
