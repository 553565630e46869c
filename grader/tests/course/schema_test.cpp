#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "course/course.hpp"
#include "course/document.hpp"
#include "course/spec_words.hpp"
#include "storage/assets.hpp"
#include "storage/files.hpp"
#include "tests/support/paths.hpp"

namespace workbook::testing {
namespace {

using Json = nlohmann::json;
using WordSet = std::set<std::string>;

const Json& cell_schema() {
  static const Json schema = Json::parse(read_file(source_dir() / "cells/cell.schema.json"));
  return schema;
}

const Json& schema_part(const std::string& pointer) {
  return cell_schema().at(Json::json_pointer(pointer));
}

WordSet keys_at(const std::string& pointer) {
  WordSet keys;
  for (const auto& property : schema_part(pointer + "/properties").items())
    keys.insert(property.key());
  return keys;
}

WordSet word_set(std::span<const std::string_view> words) { return {words.begin(), words.end()}; }

bool conforms(const Node& node, const Json& schema);

bool map_conforms(const Node& node, const Json& schema) {
  for (const Json& key : schema.value("required", Json::array())) {
    if (node.find(key.get<std::string>()) == nullptr) return false;
  }
  return std::all_of(node.children.begin(), node.children.end(), [&](const Node& entry) {
    const bool named = schema.contains("properties") && schema["properties"].contains(entry.key);
    return conforms(entry,
                    named ? schema["properties"][entry.key] : schema["additionalProperties"]);
  });
}

/// By the keywords that the schema uses. YAML's scalars are not told apart.
bool conforms(const Node& node, const Json& schema) {
  if (schema.is_boolean()) return schema.get<bool>();
  if (schema.contains("$ref"))
    return conforms(node, schema_part(schema["$ref"].get<std::string>().substr(1)));
  if (schema.contains("anyOf")) {
    return std::any_of(schema["anyOf"].begin(), schema["anyOf"].end(),
                       [&](const Json& each) { return conforms(node, each); });
  }
  if (schema.contains("enum"))
    return std::count(schema["enum"].begin(), schema["enum"].end(), Json(node.scalar)) > 0;
  if (schema["type"] == "object") return node.kind == Node::Kind::map && map_conforms(node, schema);
  if (schema["type"] != "array") return node.kind == Node::Kind::scalar;
  return node.kind == Node::Kind::list &&
         std::all_of(node.children.begin(), node.children.end(),
                     [&](const Node& item) { return conforms(item, schema["items"]); });
}

TEST_CASE("the schema has just the keys and words that the loader takes") {
  WordSet case_keys = word_set(spec::kCaseKeys), entry_keys = word_set(spec::kCellKeys);
  case_keys.merge(word_set(spec::kInvocationKeys));
  for (const std::string& key : word_set(spec::kWholeCellKeys)) entry_keys.erase(key);
  entry_keys.insert("name");
  const std::pair<const char*, WordSet> sections[] = {{"entry", entry_keys},
                                                      {"program", word_set(spec::kProgramKeys)},
                                                      {"returns", word_set(spec::kReturnKeys)},
                                                      {"checker", word_set(spec::kCheckerKeys)},
                                                      {"time_mark", word_set(spec::kTimeMarkKeys)},
                                                      {"plant", word_set(spec::kPlantKeys)},
                                                      {"range", word_set(spec::kRangeKeys)},
                                                      {"parameter", word_set(spec::kParameterKeys)},
                                                      {"fill", word_set(spec::kFillKeys)},
                                                      {"tolerance", word_set(spec::kToleranceKeys)},
                                                      {"case", case_keys},
                                                      {"draw", word_set(spec::kDrawKeys)},
                                                      {"rule", word_set(spec::kRuleKeys)},
                                                      {"remark", word_set(spec::kRemarkKeys)},
                                                      {"question", word_set(spec::kQuestionKeys)},
                                                      {"step", word_set(spec::kStepKeys)},
                                                      {"bench", word_set(spec::kBenchKeys)},
                                                      {"trap", word_set(spec::kTrapKeys)}};
  for (const auto& section : sections)
    CHECK_MESSAGE(keys_at(std::string("/definitions/") + section.first) == section.second,
                  section.first);
  CHECK(keys_at("") == word_set(spec::kCellKeys));
  CHECK(schema_part("/definitions/parameter/properties/role/enum").get<WordSet>() ==
        word_set(spec::kRoles));
  CHECK(schema_part("/definitions/fill/properties/pattern/enum").get<WordSet>() ==
        word_set(spec::kPatterns));
  CHECK(schema_part("/properties/prints/enum").get<WordSet>() == word_set(spec::kPrints));
  CHECK(schema_part("/properties/bug/enum").get<std::vector<std::string>>() ==
        finding_kind_names());
}

TEST_CASE("the schema takes every spec of the course, and refuses a misspelt key") {
  for (const auto& root : {source_dir(), source_dir() / "examples"}) {
    for (const CellRef& cell : load_course(root).cells)
      CHECK_MESSAGE(conforms(read_versioned_document(cell.spec), cell_schema()), cell.id);
  }
  const std::string example(asset("course/assets/cell.yaml"));
  CHECK(conforms(parse_document(example, "new"), cell_schema()));
  CHECK_FALSE(
      conforms(parse_document(example + "show: [{text: a, wen: 1}]", "new"), cell_schema()));
}

}  // namespace
}  // namespace workbook::testing
