// The outcome of marking a class, and what in it the instructor should look at.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/marking/changes.hpp"
#include "classroom/marking/results_folder.hpp"

namespace workbook::classroom {

struct AttentionItem {
  /// Most pressing first. Those up to `unreadable` leave a mark blank. Each has its words in
  /// class_results.cpp.
  enum class Kind {
    machine_failure,
    unsupported,
    ambiguous,
    late_unknown,
    not_downloaded,
    by_hand,
    needs_gpu,
    unreadable,
    none_compiles,
    incomplete,
    passed_over,
    misnamed,
    gradebook,
    stray,
    model_answer,
    identical,
    missing,
    absent,
    late,
    untimed,
    excused,
  };
  Kind kind = Kind::missing;
  std::string student, cell, detail;

  bool leaves_blank() const { return kind <= Kind::unreadable; }
};

/// As in attention.csv, such as "machine-failure".
std::string_view name_of(AttentionItem::Kind kind);
std::string_view heading_of(AttentionItem::Kind kind);

struct ClassResults {
  Scheme scheme;
  Shard shard;
  std::vector<StudentMarks> students;    ///< By id.
  std::vector<AttentionItem> attention;  ///< By kind.
  std::vector<Change> changes;           ///< Of every re-mark, the latest first.
  std::vector<Change> new_changes;       ///< Of this run.
  std::vector<std::string> files;        ///< The tables that were written.
  std::vector<std::string> advice;       ///< On uploading them.

  /// Not counting the excused.
  std::size_t blank_totals() const;
  std::vector<AttentionItem> attention_of(AttentionItem::Kind kind) const;
  /// Each kind that occurs, in order.
  std::vector<AttentionItem::Kind> attention_kinds() const;
};

/// The items that follow from the marks and the stray files.
std::vector<AttentionItem> attention_items(const ClassResults& results,
                                           const std::vector<std::string>& strays);

}  // namespace workbook::classroom
