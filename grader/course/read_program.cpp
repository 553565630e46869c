#include "course/spec_sections.hpp"
#include "course/spec_words.hpp"
#include "text/strings.hpp"

namespace workbook {

bool is_raw_file(const std::filesystem::path& name) {
  return lower_case(name.extension().native()) == ".bin";
}

namespace spec {
namespace {

void read_files(const Node& node, const std::filesystem::path& folder, const char* wrong_stream,
                std::map<std::string, std::filesystem::path>& files) {
  if (node.kind != Node::Kind::map) {
    for (const Node& item : node.one_or_more())
      files[std::filesystem::path(item.text()).filename()] = find_cell_file(item, folder);
    return;
  }
  for (const Node& entry : node.entries()) {
    if (entry.key == wrong_stream)
      entry.fail("stdin goes under `inputs`, and stdout under `expected`");
    files[plain_relative_path(entry, entry.key)] = find_cell_file(entry, folder);
  }
}

}  // namespace

bool read_invocation_key(const Node& entry, const std::filesystem::path& folder, Invocation& into) {
  if (entry.key == "inputs") {
    read_files(entry, folder, kStdout, into.inputs);
  } else if (entry.key == "expected") {
    if (entry.kind == Node::Kind::scalar) {
      into.expected[kStdout] = find_cell_file(entry, folder);
    } else {
      read_files(entry, folder, kStdin, into.expected);
    }
  } else if (entry.key == "arguments") {
    into.arguments.clear();
    for (const Node& word : entry.items()) into.arguments.push_back(word.text_template());
  } else {
    return false;
  }
  return true;
}

ProgramSpec read_program(const Node& node, const Cell& cell) {
  ProgramSpec program;
  if (node.kind == Node::Kind::nothing) return program;
  node.allow_only(kProgramKeys);
  for (const Node& entry : node.entries()) read_invocation_key(entry, cell.folder, program.usual);
  if (const Node* tolerance = node.find("tolerance"))
    program.tolerance = read_tolerance(*tolerance);
  if (const Node* share = node.find("mismatches")) program.mismatches = read_share(*share);
  if (const Node* ignore = node.find("ignore")) {
    for (const Node& pattern : ignore->one_or_more())
      program.ignored_lines.push_back(pattern.text());
  }
  if (const Node* binary = node.find("binary")) {
    const std::optional<ElementType> type = builtin_type(binary->text());
    if (!type || !type->is_scalar()) binary->fail("give a scalar type, such as float");
    program.binary = type->fields[0].scalar;
  }
  return program;
}

}  // namespace spec
}  // namespace workbook
