#include "extension/object_cache.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "device/finding_json.hpp"
#include "storage/environment.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "storage/installation.hpp"
#include "text/strings.hpp"
#include "toolchain/installed.hpp"

namespace workbook::extension {
namespace {

/// Raise it when the same sources and flags should give a different object.
constexpr const char* kObjectVersion = "extension object 3";
/// Each input's name starts with one. The user's count by their content, and the thousands of
/// others by their size and time.
constexpr char kByContent = 'c', kByIdentity = 'i';

/// Host code lies by itself, since the objects of many edits share it.
CacheEntry host_code_entry(const std::string& hash) { return CacheEntry({"host code", hash}); }

void store_object(const CacheEntry& entry, const Object& object) {
  const std::string hash = sha256(object.host_code);
  if (!host_code_entry(hash).read("o")) host_code_entry(hash).write("o", object.host_code);
  std::string stored;
  nlohmann::ordered_json::to_cbor({{"record", record_bytes(object.record)},
                                   {"host_code", hash},
                                   {"host_lines", object.host_lines},
                                   {"output", object.report.output},
                                   {"findings", object.report.findings}},
                                  stored);
  entry.write("object", stored);
}

std::optional<Object> load_object(const CacheEntry& entry) {
  const std::optional<std::string> stored = entry.read("object");
  if (!stored) return std::nullopt;
  const auto json = nlohmann::ordered_json::from_cbor(*stored);
  std::optional<std::string> host_code = host_code_entry(json.at("host_code")).read("o");
  if (!host_code) return std::nullopt;
  Object object{.report = {.output = json.at("output")},
                .record = parse_records(json.at("record").get<std::string>()).at(0),
                .host_code = std::move(*host_code),
                .host_lines = json.at("host_lines"),
                .way = Way::cached};
  json.at("findings").get_to(object.report.findings);
  return object;
}

}  // namespace

ObjectCache::ObjectCache(const Toolkit& toolkit, const Unit& unit)
    : recipe_{kObjectVersion,
              library_dir(),
              program_identity(toolkit.nvcc),
              toolkit.version,
              program_identity(host_compiler_for(NvccFlags(unit.flags))),
              record_bytes({.unit = unit}),
              environment_value("CPATH"),
              environment_value("CPLUS_INCLUDE_PATH")} {}

CacheEntry ObjectCache::entry_of(const Words& inputs) const {
  Words ingredients = recipe_;
  for (const std::string& input : inputs) {
    const std::string path = input.substr(1);
    std::error_code missing;
    ingredients.push_back(input[0] == kByContent && std::filesystem::is_regular_file(path, missing)
                              ? path + sha256(read_file(path))
                              : program_identity(path));
  }
  return CacheEntry(ingredients);
}

std::optional<Object> ObjectCache::unchanged() const {
  const std::optional<std::string> inputs = CacheEntry(recipe_).read("inputs");
  return inputs ? load_object(entry_of(split(*inputs, '\0'))) : std::nullopt;
}

std::optional<Object> ObjectCache::with_host_view(const std::string& host_view) const {
  return load_object(CacheEntry(recipe_ + Words{host_view}));
}

void ObjectCache::keep(const Object& object, const std::string& host_view) const {
  if (object.report.failed) return;
  Words names;
  for (const std::string& input : object.inputs) {
    const bool is_own = std::ranges::any_of(object.record.files, [&](const auto& file) {
      return std::ranges::count(file.spellings, input) > 0 || file.shown == input ||
             file.path == input;
    });
    names.push_back((is_own ? kByContent : kByIdentity) + input);
  }
  const CacheEntry entry = entry_of(names);
  const auto now = std::filesystem::file_time_type::clock::now();
  for (const std::string& input : object.inputs) {
    std::error_code missing;
    const auto saved = std::filesystem::last_write_time(input, missing);
    if (saved > started_ && saved <= now) return;
  }
  store_object(entry, object);
  CacheEntry(recipe_).write("inputs", join(names, std::string(1, '\0')));
  if (!host_view.empty()) store_object(CacheEntry(recipe_ + Words{host_view}), object);
}

}  // namespace workbook::extension
