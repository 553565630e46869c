// solutions/survivors/<id>.yaml: the mutants that pass a cell, and why each is harmless.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace workbook::mutation {

struct RecordedSurvivor {
  std::string name, reason;

  /// Spacing does not count, so that a formatter outdates no record.
  bool is_named(const std::string& mutant) const;
};

/// None if there is no such file. Throws Error for a bad one.
std::vector<RecordedSurvivor> read_survivors(const std::filesystem::path& file);

/// As an item of the file's `mutants` lists.
std::string survivor_item(const std::string& name);

}  // namespace workbook::mutation
