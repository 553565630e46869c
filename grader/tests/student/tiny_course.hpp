// A student's fresh copy of a course of two cells, in a folder with an awkward name.
#pragma once

#include <string>

#include "storage/files.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"
#include "text/strings.hpp"

namespace workbook::testing {

class TinyCourse {
 public:
  TinyCourse() : root(folder_.path() / "my $course") {
    copy(source_dir() / "grader/tests/student/data/course", root,
         std::filesystem::copy_options::recursive);
    for (const std::string id : {"a-double", "b-shift"})
      write(id, read_file(root / "cells" / id / "stub.cu"));
  }

  std::filesystem::path exercise(const std::string& id) const {
    return root / "exercises" / (id + ".cu");
  }
  std::string solution(const std::string& id) const {
    return read_file(root / "solutions" / (id + ".cu"));
  }
  /// Saves by rename, as many editors do.
  void write(const std::string& id, const std::string& source) const {
    write_file(exercise(id), source);
  }
  void solve(const std::string& id) const { write(id, solution(id)); }
  /// The solution of a-double, with `from` changed to `to`.
  void spoil(const std::string& from, const std::string& to) const {
    write("a-double", replace_all(solution("a-double"), from, to));
  }
  void append(const std::string& file, const std::string& text) const {
    write_file(root / file, read_file(root / file) + text);
  }

  GraderRun request(const std::string& words, const std::string& input = "") const {
    return {split_words(words), root, input, {{"WORKBOOK_INVOKED_AS", "./grade"}}};
  }
  ProcessResult run(const std::string& words, const std::string& input = "") const {
    return run_grader(request(words, input));
  }

 private:
  TemporaryFolder folder_;

 public:
  const std::filesystem::path root;
};

}  // namespace workbook::testing

#define CHECK_HOLDS(text, part)                  \
  do {                                           \
    const std::string whole = (text);            \
    CHECK_MESSAGE(contains(whole, part), whole); \
  } while (false)
