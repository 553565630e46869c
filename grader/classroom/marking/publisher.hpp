// Writes what people read: each student's report as it comes, then the files of the whole class.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "classroom/gradebook/class_results.hpp"
#include "classroom/gradebook/gradebook.hpp"
#include "classroom/marking/adjustments.hpp"
#include "classroom/marking/overrides.hpp"
#include "classroom/marking/results_folder.hpp"

namespace workbook::classroom {

/// All that the instructor and the platform say of the class.
struct ClassInputs {
  /// Reads the overrides and the adjustments in each of `folders`. Throws Error.
  ClassInputs(const GradebookRequest& request, const Download& download, const Scheme& scheme,
              const std::vector<const ResultsFolder*>& folders);

  Gradebook gradebook;
  Overrides overrides;
  ClassCircumstances circumstances;
};

/// It may be killed between any two writes: run again, it makes the same files and loses nothing.
class Publisher {
 public:
  /// `folder` is claimed, and outlives this.
  Publisher(const ResultsFolder& folder, Manifest manifest, ClassInputs inputs);

  /// Applies overrides and adjustments, and moves the student's earlier report to the history if it
  /// differs.
  void publish(StudentMarks marks);

  /// Once every student who handed in work is published.
  ClassResults finish();

 private:
  void publish_absent(const Student& student);
  void revise(std::vector<Revision>& revisions, StudentMarks marks);
  void withdraw(std::vector<Revision>& revisions);
  void write_class_files();

  const ResultsFolder& folder_;
  Manifest manifest_;
  ClassInputs inputs_;
  std::map<std::string, std::vector<AttentionItem>> attention_by_student_;
  ClassResults results_;
};

}  // namespace workbook::classroom
