#include "classroom/platforms/platform.hpp"

#include <fmt/core.h>

#include "classroom/platforms/results.hpp"
#include "report/junit.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

std::string junit_results(const Graded& graded) { return report::to_junit(graded.report); }

}  // namespace

std::span<const Platform> platforms() {
  using std::chrono::minutes;
  constexpr std::string_view kCommit = "Commit these files to the students' repository.";
  static const Platform kAll[] = {
      {.name = "gradescope",
       .templates = {"gradescope", "self-test"},
       .students_can_read = false,
       .can_hold_results = true,
       .is_uploaded_as_zip = true,
       .time_limit = minutes(10),
       .results = gradescope_results,
       .next_step = "Upload the zip under Configure Autograder."},
      {.name = "prairielearn",
       .templates = {"prairielearn", "self-test"},
       .home = "tests",
       .students_can_read = false,
       .time_limit = minutes(10),
       .results = prairielearn_results,
       .next_step = "Put the folder in your course's questions/. Build its Dockerfile, and push "
                    "the image under the name in info.json (--image)."},
      {.name = "classroom50",
       .templates = {"classroom50"},
       .largest_package = std::size_t{10} << 20,
       .results = classroom50_results,
       .notes = "release-body.md",
       .next_step = "Commit the folder as CLASSROOM/autograders/ASSIGNMENT/ in your classroom50 "
                    "repository."},
      {.name = "github",
       .templates = {"repository", "github"},
       .home = ".autograder",
       .fails_with_submission = true,
       .results = junit_results,
       .next_step = kCommit},
      {.name = "gitlab",
       .templates = {"repository", "gitlab"},
       .home = ".autograder",
       .fails_with_submission = true,
       .results = junit_results,
       .next_step = kCommit},
  };
  return kAll;
}

void insist_on_holding(const Platform& platform) {
  if (platform.can_hold_results) return;
  throw Error(
      fmt::format("{} cannot hold results back: --hold-hidden is for gradescope", platform.name));
}

const Platform& find_platform(const std::string& name) {
  std::vector<std::string> names;
  for (const Platform& platform : platforms()) {
    if (platform.name == lower_case(name)) return platform;
    names.emplace_back(platform.name);
  }
  throw Error(fmt::format("there is no platform \"{}\": choose from {}", name, join(names, ", ")));
}

}  // namespace workbook::classroom
