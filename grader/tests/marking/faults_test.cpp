// Faults of the machine and of the course, none of which may cost a student a mark.
#include <doctest/doctest.h>

#include "tests/marking/small_class.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

const std::vector<std::string> kMarkAdd = {"mark",  "submissions", "--out",
                                           "marks", "--cells",     kAdd};

void check_course_is_blamed(const std::string& body, const std::string& words) {
  CAPTURE(body);
  const SmallClass small;
  small.hand_in("ann", adding());
  remove_all(small.course / "solutions");
  write_file(small.course / "cells" / kAdd / "reference.cpp",
             "#include <cstdlib>\n#include <unistd.h>\n"
             "int deep(volatile int* up) { volatile int own = *up; return deep(&own) + own; }\n"
             "void reference(In<float>, In<float>, Out<float>, int n) { " +
                 body + " }\n");
  const ProcessResult checked =
      small.run({"check", kAdd, "--file", "submissions/ann/a-clean-divide.cu"});
  CHECK(checked.exit_status == 2);
  CHECK(small.run(kMarkAdd).exit_status != 0);
  CHECK(contains(small.text("marks/grades.csv"), "ann,,10,"));
  for (const std::string& told : {checked.errors, small.text("marks/attention.csv")}) {
    CHECK_MESSAGE(contains(told, "reference.cpp"), told);
    CHECK_MESSAGE(contains(told, words), told);
    CHECK_MESSAGE(contains(told, "for the instructor to mend"), told);
  }
}

}  // namespace

TEST_CASE("a faulty reference is named as the instructor's fault") {
  check_course_is_blamed("nonsense", "does not compile");
  check_course_is_blamed("deep(&n);", "stack overflow");
  check_course_is_blamed("_exit(0);", "it calls exit");
  check_course_is_blamed("throw 1;", "it throws");
}

TEST_CASE("a reference that never ends is named as the instructor's fault" *
          doctest::test_suite("slow")) {
  check_course_is_blamed("for (volatile int on = 1; on != 0;) {}", "still running after 30 s");
}

TEST_CASE_FIXTURE(SmallClass, "a soft ulimit is raised, and a hard one is named") {
  hand_in("ann", adding());
  const auto mark_under = [&](const std::string& limits) {
    ProcessRequest request = grader_request(command(kMarkAdd));
    request.arguments.insert(request.arguments.begin(),
                             {"bash", "-c", "ulimit " + limits + " && exec \"$@\"", "bash"});
    return run_process(request);
  };
  for (const std::string limit :
       {"-v 300000", "-d 300000", "-f 9000", "-s 512", "-t 20", "-n 24"}) {
    const ProcessResult refused = mark_under(limit);
    CHECK(refused.exit_status == 2);
    CHECK_MESSAGE(contains(refused.errors, "`ulimit " + limit.substr(0, 2) + "`"), refused.errors);
  }
  CHECK(mark_under("-S -v 300000 -d 100000 -f 1 -s 512 -t 20 -n 12 -u 1").exit_status == 0);
  CHECK(contains(text("marks/grades.csv"), "ann,10,10,10"));
}

TEST_CASE_FIXTURE(SmallClass, "a damaged result is graded anew, and a damaged source kept anew") {
  hand_in("ann", adding());
  run(kMarkAdd);
  const auto results = files("marks/results"), sources = files("marks/sources");
  for (const auto& [name, json] : results)
    write_file(root / "marks/results" / name, replace_all(json, "\"pass\"", "\"fail\""));
  for (const auto& [name, source] : sources)
    write_file(root / "marks/sources" / name, replace_all(source, "+", "-"));
  REQUIRE(files("marks/results") != results);
  CHECK(run(kMarkAdd).exit_status == 0);
  CHECK(files("marks/results") == results);
  CHECK(files("marks/sources") == sources);
}

}  // namespace workbook::testing
