// Writes what people read: each student's report as it comes, then the files of the whole class.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "classroom/gradebook/class_results.hpp"
#include "classroom/gradebook/moodle.hpp"
#include "classroom/marking/overrides.hpp"
#include "classroom/marking/results_folder.hpp"

namespace workbook::classroom {

/// It may be killed between any two writes: run again, it makes the same files and loses nothing.
class Publisher {
 public:
  /// `folder` is claimed, and outlives this.
  Publisher(const ResultsFolder& folder, Manifest manifest, Overrides overrides,
            std::optional<Worksheet> worksheet);

  /// Applies the overrides, and moves the student's earlier report to the history if it differs.
  void publish(StudentMarks marks);

  /// Once every student is published.
  ClassResults finish();

 private:
  std::filesystem::path report_file(const std::string& student, const char* extension) const;
  void revise(std::vector<Revision>& revisions, StudentMarks marks);
  void withdraw(std::vector<Revision>& revisions);
  void write_class_files();

  const ResultsFolder& folder_;
  Manifest manifest_;
  Overrides overrides_;
  std::optional<Worksheet> worksheet_;
  ClassResults results_;
};

}  // namespace workbook::classroom
