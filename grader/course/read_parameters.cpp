#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cfloat>

#include "course/spec_sections.hpp"
#include "course/spec_words.hpp"
#include "course/suggestion.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook::spec {
namespace {

using Structs = std::map<std::string, ElementType>;

ElementType read_type(const Node& node, const Structs& structs) {
  const std::string name = join(split_words(node.text()), " ");
  if (const auto own = structs.find(name); own != structs.end()) return own->second;
  if (auto type = builtin_type(name)) return *type;
  if (name.find('*') != std::string::npos || name.starts_with("const ")) {
    node.fail("give the element's type alone: `size` makes it a pointer, and `role: in` const");
  }
  std::vector<std::string> known = builtin_type_names();
  for (const auto& own : structs) known.push_back(own.first);
  node.fail(fmt::format("\"{}\" is no type{}", name, suggestion(name, known)));
}

ElementType read_struct(const Node& node) {
  constexpr std::size_t kMostFields = 64;
  if (!is_identifier(node.key) || builtin_type(node.key))
    node.fail("a struct cannot have this name");
  std::vector<Field> fields;
  std::uint32_t alignment = 1;
  for (const Node& entry : node.entries()) {
    if (entry.key == "__align__") {
      alignment = static_cast<std::uint32_t>(entry.number(1, 128));
      if (!std::has_single_bit(alignment)) entry.fail("an alignment is a power of two");
      continue;
    }
    const ElementType type = read_type(entry, {});
    if (!is_identifier(entry.key) || !type.is_scalar())
      entry.fail("a field is a name and a scalar type");
    fields.push_back({entry.key, type.fields[0].scalar});
  }
  if (fields.empty() || fields.size() > kMostFields) {
    node.fail(fmt::format("a struct has from 1 to {} fields", kMostFields));
  }
  return lay_out_struct(node.key, std::move(fields), alignment);
}

std::vector<double> read_inline_values(const Node& node) {
  std::vector<double> values;
  for (const Node& row : node.items()) {
    for (const Node& item : row.one_or_more()) values.push_back(item.number(-DBL_MAX, DBL_MAX));
  }
  return values;
}

std::vector<double> read_value_file(const std::filesystem::path& path) {
  Node item{.kind = Node::Kind::scalar, .file = std::make_shared<std::string>(shown_path(path))};
  std::vector<double> values;
  for (const std::string& line : split_lines(read_text(path))) {
    for (const std::string& word : split_words(replace_all(line, ",", " "))) {
      item.scalar = replace_all(word, "\"", "");
      values.push_back(item.number(-DBL_MAX, DBL_MAX));
    }
    ++item.line;
  }
  return values;
}

std::filesystem::path find_value_file(const Node& node, const std::filesystem::path& folder) {
  const std::filesystem::path name = std::filesystem::path(node.text()).lexically_normal();
  if (name.is_absolute() || *name.begin() == ".." ||
      !std::filesystem::is_regular_file(folder / name)) {
    node.fail(fmt::format("there is no file \"{}\" in {}", node.text(), shown_path(folder)));
  }
  return folder / name;
}

Tolerance read_tolerance(const Node& node) {
  if (node.kind != Node::Kind::map) {
    node.choice(Words{"exact"});
    return {};
  }
  node.allow_only(kToleranceKeys);
  const auto part = [&](std::string_view key) {
    const Node* given = node.find(key);
    return given == nullptr ? 0 : given->number(0, DBL_MAX);
  };
  return {part("absolute"), part("relative")};
}

void refuse_keys(const Node& node, std::span<const std::string_view> keys, const std::string& why) {
  for (const std::string_view key : keys) {
    if (const Node* given = node.find(key)) given->fail(why);
  }
}

void read_array_keys(const Node& node, const Cell& cell, Parameter& parameter) {
  parameter.size = node.at("size").expressions(1, 3);
  parameter.pitch = node.expression_of("pitch");
  parameter.role = static_cast<Parameter::Role>(1 + node.at("role").choice(kRoles));
  if (const Node* memory = node.find("memory")) {
    if (parameter.is_symbol()) {
      if (memory->choice(Words{"constant", "device"}) == 1)
        parameter.memory = Parameter::Memory::device_symbol;
    } else if (memory->choice(Words{"device", "host"}) == 1) {
      if (!cell.host_entry) memory->fail("a kernel cannot take host memory");
      parameter.memory = Parameter::Memory::host;
    }
  }
  if (parameter.memory == Parameter::Memory::constant_symbol &&
      parameter.role != Parameter::Role::in) {
    node.at("role").fail("kernels cannot write constant memory; add `memory: device`");
  }
  if (const Node* order = node.find("order"))
    parameter.any_order = order->choice(Words{"fixed", "any"}) == 1;
  if (const Node* tolerance = node.find("tolerance"))
    parameter.tolerance = read_tolerance(*tolerance);
}

Parameter read_parameter(const Node& node, const Cell& cell, const Structs& structs,
                         Parameter::Memory memory) {
  node.allow_only(kParameterKeys);
  Parameter parameter{.name = node.at("name").identifier(),
                      .type = read_type(node.at("type"), structs),
                      .memory = memory};
  if (node.find("size") != nullptr || parameter.is_symbol()) {
    read_array_keys(node, cell, parameter);
  } else {
    refuse_keys(node, Words{"role", "pitch", "memory"},
                "this is for arrays, and there is no `size`");
  }
  if (!parameter.is_output()) refuse_keys(node, Words{"order", "tolerance"}, "this is for outputs");
  if (!parameter.is_filled())
    refuse_keys(node, kFillKeys, "this array starts unwritten; to fill it, give it `role: inout`");
  if (parameter.is_variable()) {
    refuse_keys(node, Words{"step", "pattern", "values", "file", "plant"},
                "a scalar takes `value` or `random`");
  }
  parameter.fill = read_fill(node, parameter, cell.folder);
  return parameter;
}

}  // namespace

Fill read_fill(const Node& node, const Parameter& parameter, const std::filesystem::path& folder) {
  Fill fill{.origin = node.origin()};
  if (node.kind == Node::Kind::list) {
    fill.values = read_inline_values(node);
    return fill;
  }
  for (const std::string_view whole : {"value", "values", "file"}) {
    if (node.find(whole) == nullptr) continue;
    for (const std::string_view& other : kFillKeys) {
      if (other != whole && other != "plant")
        refuse_keys(node, {&other, 1}, fmt::format("this cannot go with `{}`", whole));
    }
  }
  if (const Node* random = node.find("random")) {
    const std::vector<Expression> ends = random->expressions(2, 2);
    fill.low = ends[0];
    fill.high = ends[1];
  }
  if (const Node* value = node.find("value")) fill.low = fill.high = value->expression();
  fill.step = node.expression_of("step");
  if (const Node* pattern = node.find("pattern")) {
    if (!parameter.type.is_scalar()) pattern->fail("a pattern needs a scalar type");
    fill.pattern = static_cast<Fill::Pattern>(1 + pattern->choice(kPatterns));
  }
  if (const Node* values = node.find("values")) fill.values = read_inline_values(*values);
  if (const Node* file = node.find("file")) {
    fill.file = find_value_file(*file, folder);
    fill.values = read_value_file(fill.file);
  }
  for (const Node& plant : node.items_of("plant")) {
    if (!parameter.type.is_scalar()) plant.fail("a planted value needs a scalar type");
    plant.allow_only(kPlantKeys);
    fill.plants.push_back({plant.at("at").expression(), plant.at("value").expression(),
                           plant.expression_of("every")});
  }
  return fill;
}

std::vector<Parameter> read_parameters(const Node& root, const Cell& cell) {
  Structs structs;
  if (const Node* given = root.find("structs")) {
    for (const Node& entry : given->entries()) structs[entry.key] = read_struct(entry);
  }
  std::vector<Parameter> parameters;
  const auto add = [&](const Node& node, Parameter::Memory memory) {
    Parameter parameter = read_parameter(node, cell, structs, memory);
    for (const Parameter& earlier : parameters) {
      if (earlier.name == parameter.name) node.at("name").fail("two parameters have this name");
    }
    parameters.push_back(std::move(parameter));
  };
  for (const Node& node : root.items_of("params")) add(node, Parameter::Memory::device);
  for (const Node& node : root.items_of("symbols")) add(node, Parameter::Memory::constant_symbol);
  return parameters;
}

}  // namespace workbook::spec
