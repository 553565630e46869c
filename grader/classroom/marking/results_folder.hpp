// The folder of a marking: the private files from which all that people read is made again.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "classroom/marking/marks.hpp"
#include "storage/descriptor.hpp"

namespace workbook::classroom {

struct Memory;

struct Shard {
  unsigned index = 1, count = 1;

  bool operator==(const Shard&) const = default;
};

/// What the latest marking in a folder set out to do.
struct Manifest {
  Scheme scheme;
  Shard shard;
  std::string class_hash;             ///< Of all that the whole class handed in.
  std::vector<std::string> students;  ///< The ids of this shard's.
  std::vector<std::string> strays;
  bool complete = false;
};

/// Every file is replaced in one step and carries a format, and a newer one is refused with Error.
class ResultsFolder {
 public:
  explicit ResultsFolder(const std::filesystem::path& root);

  /// Makes the folder, and keeps other markings out of it for as long as this object lives.
  void claim();

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path sources() const { return root_ / "sources"; }
  std::filesystem::path overrides_file() const { return root_ / "overrides.csv"; }
  std::filesystem::path adjustments_file() const { return root_ / "adjustments.csv"; }
  std::filesystem::path report_file(const std::string& student, const char* extension) const {
    return root_ / "students" / (student + extension);
  }

  std::optional<Manifest> manifest() const;
  void store(const Manifest& manifest) const;

  /// Nothing in a folder that an early grader wrote.
  std::optional<Memory> memory() const;
  void store(const Memory& memory) const;

  /// With its hidden cases in full. Nothing when it is absent or damaged, to be graded again.
  std::optional<CellResult> result(const std::string& key) const;
  void store(const std::string& key, const CellResult& result) const;

  /// Oldest first.
  std::vector<Revision> revisions(const std::string& student) const;
  void store(const std::vector<Revision>& revisions) const;
  /// All who were ever marked here, in order.
  std::vector<std::string> students() const;

 private:
  std::filesystem::path root_;
  Descriptor lock_;
};

}  // namespace workbook::classroom
