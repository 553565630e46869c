// A cell that a test writes, and grading answers to it.
#pragma once

#include <doctest/doctest.h>

#include "backends/backends.hpp"
#include "course/course.hpp"
#include "grading/grade.hpp"
#include "tests/support/draft_course.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook::testing {

struct DraftCell {
  DraftCourse course;
  Cell cell;

  DraftCell(const std::string& spec, const std::string& reference) {
    course.write("cells/draft/reference.cpp", reference);
    respecify(spec);
  }

  void respecify(const std::string& spec) {
    course.write("cells/draft/cell.yaml", "format: 1\ntitle: Draft\n" + spec);
    cell = load_cell(cell_at(course.root(), "draft"));
  }

  CellResult grade(const std::string& source, GradeOptions options = {}) const {
    options.file = course.write("answer.cu", source);
    options.backends = make_backends(Devices::sim);
    return grade_cell(find_toolkit(), cell, options);
  }
};

/// A line for each error, as in "rule:3: message advice".
inline std::string errors_of(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::error) continue;
    text += std::string(name_of(finding.kind)) + ":" + std::to_string(finding.where.line) + ": " +
            finding.message + " " + finding.advice + "\n";
  }
  return text;
}

inline std::string errors_in(const CellResult& result, const std::string& case_name) {
  for (const CaseResult& each : result.cases) {
    if (each.name == case_name) return errors_of(each.findings);
  }
  FAIL("no case ", case_name, " ran: ", errors_of(result.findings));
  return "";
}

inline void check_errors(const CellResult& result, const std::string& case_name,
                         const std::string& part) {
  const std::string errors = errors_in(result, case_name);
  CHECK_MESSAGE((part.empty() ? errors.empty() : contains(errors, part)), case_name,
                " gave: ", errors);
}

}  // namespace workbook::testing
