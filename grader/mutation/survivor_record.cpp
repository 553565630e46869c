#include "mutation/survivor_record.hpp"

#include "course/document.hpp"
#include "course/spec_words.hpp"
#include "text/strings.hpp"

namespace workbook::mutation {

bool RecordedSurvivor::is_named(const std::string& mutant) const {
  return join(split_words(name), "") == join(split_words(mutant), "");
}

std::vector<RecordedSurvivor> read_survivors(const std::filesystem::path& file) {
  std::vector<RecordedSurvivor> survivors;
  if (!exists(file)) return survivors;
  const Node root = read_versioned_document(file);
  root.allow_only(spec::Words{"format", "harmless"});
  for (const Node& group : root.items_of("harmless")) {
    group.allow_only(spec::Words{"because", "mutants"});
    const std::string reason = group.at("because").text();
    if (trim(reason).empty()) group.at("because").fail("say why these mutants are harmless");
    for (const Node& mutant : group.at("mutants").items())
      survivors.push_back({mutant.text(), reason});
  }
  return survivors;
}

std::string survivor_item(const std::string& name) {
  return "- '" + replace_all(name, "'", "''") + "'";
}

}  // namespace workbook::mutation
