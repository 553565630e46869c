#include "grading/program_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "course/data_file.hpp"
#include "grading/pictures.hpp"
#include "grading/scalars.hpp"
#include "grading/text_comparison.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

DataFile raw_numbers(const std::string& bytes, Scalar scalar) {
  const std::uint32_t size = size_of(scalar);
  DataFile data{.extents = {static_cast<std::uint32_t>(bytes.size() / size)}};
  for (std::size_t at = 0; at + size <= bytes.size(); at += size)
    data.values.push_back(load_scalar(reinterpret_cast<const std::byte*>(&bytes[at]), scalar));
  return data;
}

std::string shape_text(const DataFile& data) {
  const std::string sides = fmt::format("{}", fmt::join(data.extents, " x "));
  return data.white > 0 ? fmt::format("{} pixels of {} channel{}", sides, data.channels,
                                      data.channels == 1 ? "" : "s")
                        : sides + " numbers";
}

std::string place_text(const DataFile& data, std::size_t index) {
  if (data.white == 0) return fmt::format("number {}", index);
  const std::size_t pixel = index / data.channels;
  return fmt::format("the pixel at row {}, column {}{}", pixel / data.extents[0],
                     pixel % data.extents[0],
                     data.channels == 1 ? "" : fmt::format(" (channel {})", index % data.channels));
}

std::string data_difference(const DataFile& expected, const DataFile& got, const ProgramSpec& spec,
                            std::optional<Pictures>& pictures) {
  if (expected.extents != got.extents || expected.channels != got.channels)
    return fmt::format("it has {}, expected {}", shape_text(got), shape_text(expected));
  std::size_t first = 0, wrong = 0;
  for (std::size_t i = 0; i < got.values.size(); ++i) {
    if (!is_within(spec.tolerance, expected.values[i], got.values[i]) && wrong++ == 0) first = i;
  }
  const std::size_t allowed = allowed_mismatches(spec.mismatches, got.values.size());
  if (wrong <= allowed) return "";
  const auto state = [&](std::uint64_t i) {
    return is_within(spec.tolerance, expected.values[i], got.values[i]) ? ElementState::right
                                                                        : ElementState::wrong;
  };
  pictures = draw_pictures({expected.extents, expected.channels, expected.white,
                            [&](std::uint64_t i) { return expected.values[i]; },
                            [&](std::uint64_t i) { return got.values[i]; }, state});
  return fmt::format("{} is {}, expected {}{}", place_text(got, first),
                     format_number(got.values[first]), format_number(expected.values[first]),
                     mismatch_count_text(wrong, got.values.size(), allowed));
}

std::string file_difference(const Workload& workload, const std::string& name,
                            const std::string& expected, const std::string& got,
                            std::optional<Pictures>& pictures) {
  const ProgramSpec& spec = workload.cell->program.value();
  if (is_raw_file(name)) {
    if (got.size() != expected.size())
      return fmt::format("it has {} bytes, expected {}", got.size(), expected.size());
    const Scalar scalar = spec.binary.value_or(Scalar::u8);
    return data_difference(raw_numbers(expected, scalar), raw_numbers(got, scalar), spec, pictures);
  }
  if (!is_data_file(name)) {
    const bool any_order =
        name == kStdout && workload.cell->prints == Cell::Prints::lines_in_any_order;
    return text_difference(decode_text(expected), got, spec, any_order);
  }
  const auto& files = workload.plan.source->invocation.expected;
  const DataFile wanted =
      parse_data_file(expected, files.contains(name) ? shown_path(files.at(name)) : name);
  try {
    return data_difference(wanted, parse_data_file(got, name), spec, pictures);
  } catch (const Error& error) {
    return fmt::format("it cannot be read: {}", error.what());
  }
}

}  // namespace

void read_program_files(Workload& workload) {
  const Invocation& invocation = workload.plan.source->invocation;
  for (const auto& [name, file] : invocation.inputs) workload.given_files[name] = read_file(file);
  for (const auto& [name, file] : invocation.expected)
    workload.expected_files[name] = read_file(file);
}

void add_program_files(Workload& workload, FileSet given, FileSet expected) {
  const Cell& cell = *workload.cell;
  const Case& source = *workload.plan.source;
  if (!workload.printed.empty() || cell.prints != Cell::Prints::anything)
    expected[kStdout] += std::exchange(workload.printed, {});
  for (const auto& file : given) {
    const std::filesystem::path name = std::filesystem::path(file.first).lexically_normal();
    if (name.is_absolute() || !name.has_filename() || *name.begin() == "..")
      throw Error(fmt::format("{} gives \"{}\", which lies outside the program's folder",
                              shown_path(cell.reference), file.first));
  }
  workload.given_files.merge(given);
  workload.expected_files.merge(expected);
  if (workload.expected_files.empty() && cell.checker.empty()) {
    throw Error(
        fmt::format("{}: there is nothing to check in case \"{}\": give it `expected`, or let "
                    "reference.cpp print",
                    source.origin, source.name));
  }
  for (const FileSet* files : {&workload.given_files, &workload.expected_files}) {
    for (const auto& file : *files) workload.work += file.second.size();
  }
}

void invoke_program(const Workload& workload, HostRequest& request) {
  for (const TextTemplate& word : workload.plan.source->invocation.arguments)
    request.program_arguments.push_back(fill_in(word, lookup_in(workload.plan.values)));
  ProgramInput& input = request.program_input.emplace(ProgramInput{.files = workload.given_files});
  if (auto stream = input.files.extract(kStdin)) input.standard_input = std::move(stream.mapped());
  for (const auto& [name, content] : workload.expected_files) {
    if (name == kStdout) request.output_limit += 4 * content.size();
    input.folders.push_back(std::filesystem::path(name).parent_path());
  }
}

std::vector<Finding> file_findings(const Workload& workload, const FileSet& written,
                                   std::vector<OutputMap>* maps) {
  std::vector<Finding> findings;
  for (const auto& [name, expected] : workload.expected_files) {
    const auto got = written.find(name);
    std::optional<Pictures> pictures;
    const std::string difference =
        got == written.end() ? "the program wrote no such file"
                             : file_difference(workload, name, expected, got->second, pictures);
    if (difference.empty()) continue;
    if (pictures && maps != nullptr)
      maps->push_back({.name = name, .pictures = std::move(pictures)});
    findings.push_back(
        {.kind = FindingKind::wrong_output,
         .message = valid_utf8((name == kStdout ? "what is printed" : name) + ": " + difference)});
  }
  return findings;
}

}  // namespace workbook
