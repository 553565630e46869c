#include <doctest/doctest.h>

#include <pugixml.hpp>

#include "classroom/submissions/archive.hpp"
#include "storage/installation.hpp"
#include "tests/marking/small_class.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

using Environment = std::map<std::string, std::string>;

struct PackagedClass : SmallClass {
  void package(const std::string& platform, const std::string& out,
               const std::vector<std::string>& more = {}) const {
    std::vector<std::string> arguments{"package", platform, "--out", out, "--assignment", "week-1"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const ProcessResult result = run(arguments);
    REQUIRE_MESSAGE(result.exit_status == 0, result.errors);
  }

  ProcessResult run_script(std::vector<std::string> words, const std::string& folder,
                           const Environment& environment = {}) const {
    ProcessRequest request =
        grader_request({.directory = root / folder, .environment = environment});
    request.arguments = std::move(words);
    request.merge_streams = true;
    ProcessResult result = run_process(request);
    CHECK_FALSE_MESSAGE(contains(result.output, "does not run on this system"), result.output);
    return result;
  }

  void check_is_public(const std::string& folder) const {
    for (const auto& file : files(folder)) {
      CAPTURE(file.first);
      CHECK_FALSE(contains(file.first, "solutions/"));
      CHECK_FALSE(contains(file.first, "hidden.yaml"));
      CHECK_FALSE(contains(file.second, kHiddenName));
      CHECK_FALSE(contains(file.second, model_answer(kAdd)));
    }
  }
};

}  // namespace

TEST_CASE_FIXTURE(PackagedClass,
                  "Gradescope's package grades, with hidden cases and a secret seed") {
  package("gradescope", "upload.zip", {"--seed-file", "seed.txt"});
  classroom::visit_archive_file(root / "upload.zip", [&](const classroom::TreeEntry& entry) {
    write_file(root / "autograder/source" / join(entry.path, "/"), entry.read(1 << 30));
  });
  write_file(root / "autograder/run_autograder", text("autograder/source/run_autograder"), 0755);
  write_file(root / "autograder/submission/lab/a-clean-divide.cu", fails_when_hidden());
  const ProcessResult setup = run_script({"bash", "source/setup.sh"}, "autograder");
  REQUIRE_MESSAGE(setup.exit_status == 0, setup.output);
  CHECK(contains(setup.output, "a known answer earns full marks"));
  write_file(root / "broken/bin/g++", "#!/bin/sh\necho no headers; exit 1\n", 0755);
  const ProcessResult broken = run_script({"bash", "source/setup.sh"}, "autograder",
                                          {{"CUDAHOSTCXX", root / "broken/bin/g++"}});
  CHECK(broken.exit_status == 2);
  CHECK_MESSAGE(contains(broken.output, "cannot grade a known answer"), broken.output);
  const ProcessResult graded = run_script({root / "autograder/run_autograder"}, "autograder");
  REQUIRE_MESSAGE(graded.exit_status == 0, graded.output);

  const nlohmann::json results = json("autograder/results/results.json");
  CHECK(results["score"] == 15);
  CHECK(results["output_format"] == "text");
  const nlohmann::json& test = results["tests"][0];
  CHECK(test["name"] == kAdd);
  CHECK(test["number"] == "1");
  CHECK(test["max_score"] == 20);
  CHECK(test["status"] == "failed");
  CHECK(contains(test["output"].get<std::string>(), "out-of-bounds"));
  for (const char* secret : {kSecretSeed, kHiddenName, "n is 77847"}) {
    CHECK_FALSE(contains(results.dump() + graded.output, secret));
  }
}

TEST_CASE_FIXTURE(PackagedClass,
                  "PrairieLearn's package grades, and a compile error costs no try") {
  package("prairielearn", "grade", {"--image", "example/grader"});
  const nlohmann::json options = json("grade/info.json")["externalGradingOptions"];
  CHECK(options["image"] == "example/grader");
  CHECK(contains(text("grade/question.html"), "file-name=\"a-clean-divide.cu\""));
  CHECK(contains(text("grade/Dockerfile"), "RUN bash /opt/cuda-workbook-self-test/run "));
  write_file(root / "grade/self-test/submissions/right/known.cu", "oops");
  const ProcessResult self_test =
      run_script({"bash", "self-test/run", "tests/grader/launch"}, "grade");
  CHECK(self_test.exit_status == 2);
  CHECK_MESSAGE(contains(self_test.output, "compile-error"), self_test.output);
  const auto results_for = [&](const std::string& source) {
    write_file(root / "grade/student/a-clean-divide.cu", source);
    const std::string entry = root.string() + options["entrypoint"].get<std::string>();
    const ProcessResult graded = run_script({entry}, "", {{"WORKBOOK_CACHE", cache_dir()}});
    REQUIRE_MESSAGE(graded.exit_status == 0, graded.output);
    return json("grade/results/results.json");
  };
  const nlohmann::json partly = results_for(fails_when_hidden());
  CHECK(partly["gradable"] == true);
  CHECK(partly["score"] == 0.75);
  CHECK(partly["tests"][0]["max_points"] == 20);
  CHECK(results_for(adding("oops"))["gradable"] == false);
}

TEST_CASE_FIXTURE(PackagedClass, "Classroom 50's package is public, and exits 0 on a failure") {
  CHECK(contains(run({"package", "classroom50", "--seed-file", "seed.txt"}).errors, "can read"));
  package("classroom50", "bundle");
  check_is_public("bundle");
  write_file(root / "checkout/exercises/a-clean-divide.cu",
             adding("c[i] = n == 12 ? 0 : a[i] + b[i];"));
  const ProcessResult graded =
      run_script({"python3", root / "bundle/autograder.py"}, "checkout",
                 {{"CLASSROOM", "cs1"}, {"ASSIGNMENT", "lab"}, {"COMMIT_URL", "commit"}});
  REQUIRE_MESSAGE(graded.exit_status == 0, graded.output);
  const nlohmann::json result = json("checkout/result.json");
  CHECK(result["schema"] == "classroom50/result/v1");
  CHECK(result["classroom"] == "cs1");
  CHECK(result["review"] == "commit");
  CHECK(result["score"].dump() == "16");
  CHECK(result["max-score"].dump() == "20");
  CHECK(result["tests"][0]["passed"] == false);
  CHECK(contains(text("checkout/release-body.md"), "has hidden cases"));
}

TEST_CASE_FIXTURE(PackagedClass,
                  "GitHub's package annotates, and a student's output commands nothing") {
  package("github", "repository");
  check_is_public("repository");
  CHECK(contains(text("repository/.github/workflows/grade.yml"), "run: bash .autograder/run"));
  write_file(
      root / "repository/exercises/a-clean-divide.cu",
      "#include <cstdio>\n" + adding(R"(if (i == 0) printf("::stop-commands::x\n a ##[error]b\n");)"
                                     "\n  c[i + 1] = a[i] + b[i];"));
  const ProcessResult graded =
      run_script({"bash", ".autograder/run"}, "repository",
                 {{"GITHUB_ACTIONS", "true"}, {"GITHUB_STEP_SUMMARY", root / "summary.md"}});
  CHECK(graded.exit_status == 1);
  CHECK_MESSAGE(contains(graded.output, "\n::error file=exercises/a-clean-divide.cu,line=5,"),
                graded.output);
  CHECK(contains(graded.output, "stop-commands"));
  for (const std::string& line : split_lines(graded.output)) {
    CHECK_FALSE(contains(line, "##["));
    CHECK(trim(line).starts_with("::") == line.starts_with("::error file="));
  }
  CHECK(contains(text("summary.md"), "| `a-clean-divide` | fail"));
}

TEST_CASE_FIXTURE(PackagedClass,
                  "GitLab's package writes JUnit, and replaces no file of another's") {
  write_file(root / "repository/.gitlab-ci.yml", "mine");
  CHECK(contains(run({"package", "gitlab", "--out", "repository"}).errors, "is there already"));
  remove(root / "repository/.gitlab-ci.yml");
  package("gitlab", "repository");
  CHECK(contains(text("repository/.gitlab-ci.yml"), "junit: grades.xml"));
  write_file(root / "repository/exercises/a-clean-divide.cu", fails_when_hidden());
  const ProcessResult graded = run_script({"bash", ".autograder/run"}, "repository");
  CHECK_MESSAGE(graded.exit_status == 0, graded.output);
  CHECK(contains(graded.output, "hidden cases"));
  pugi::xml_document junit;
  REQUIRE(junit.load_string(text("repository/grades.xml").c_str()));
  CHECK(junit.select_nodes("/testsuites/testsuite/testcase").size() == 6);
  CHECK(junit.select_nodes("//failure").empty());
}

TEST_CASE_FIXTURE(PackagedClass, "a package whose build does not run here compiles its source") {
  package("gitlab", "repository");
  const std::filesystem::path grader = root / "repository/.autograder/grader";
  write_file(grader / "carried/lib/cuda-workbook/libworkbook_runtime.so", "for another processor");
  // The real script would take minutes.
  write_file(grader / "source/scripts/build", "#!/bin/sh\necho building $1; exit 7\n");
  const auto launch = [&] { return run_process({.arguments = {"bash", grader / "launch"}}); };
  const ProcessResult built = launch();
  CHECK(built.exit_status == 7);
  CHECK(
      contains(built.errors, "does not run on this system, so one is made here\nbuilding grader"));
  remove(grader / "source/CMakeLists.txt");
  CHECK(contains(launch().errors, "make it again on one that is no newer"));
}

TEST_CASE_FIXTURE(PackagedClass, "a handout has no answers, and brings a mended cell") {
  REQUIRE(run({"new", "twice"}).exit_status == 0);
  write_file(course / "exercises/twice.cu", text("course/solutions/twice.cu"));
  write_file(course / "cells/twice/hidden.yaml.bak", kHiddenName);
  REQUIRE(run({"handout", "students", "--assignment", "week-1"}).exit_status == 0);
  CHECK_FALSE(exists(root / "students/exercises/twice.cu"));
  CHECK(contains(run({"handout", "students", "--cells", "twice"}).output, "holds 2 cells"));
  check_is_public("students");
  CHECK(text("students/exercises/twice.cu") == text("course/cells/twice/stub.cu"));
  CHECK(exists(root / "students/grade"));
  const ProcessResult configured = run_script({"cmake", "-B", root / "build"}, "students");
  CHECK_MESSAGE(configured.exit_status == 0, configured.output);

  const auto student = [&](std::vector<std::string> words) {
    return run_grader({.arguments = std::move(words), .directory = root / "students"});
  };
  write_file(root / "students/exercises/a-clean-divide.cu", fails_when_hidden());
  const ProcessResult checked = student({"check", "--assignment", "week-1"});
  CHECK(contains(checked.output, "20/20"));
  CHECK(contains(checked.output, "hidden cases"));
  for (const std::vector<std::string>& words :
       {std::vector<std::string>{"solution", "a"}, {"check", "--solutions"}, {"verify"}}) {
    CHECK(contains(student(words).errors, "this copy of the course has no"));
  }

  const std::string own = text("course/solutions/twice.cu");
  write_file(root / "students/exercises/twice.cu", own);
  CHECK(student({"check", "twice"}).exit_status == 0);
  for (const std::string file :
       {"course/cells/twice/reference.cpp", "course/cells/twice/stub.cu"}) {
    write_file(root / file, text(file) + "// Mended.\n");
  }
  CHECK(contains(run({"handout", "students"}).output, "Brought up to date: twice"));
  CHECK(text("students/exercises/twice.cu") == own);
  CHECK(contains(student({"check", "twice"}).output, "has changed"));
  CHECK(contains(run({"handout", "course"}).errors, "no handout"));
}

}  // namespace workbook::testing
