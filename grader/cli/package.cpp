// grader package: makes an autograder for a course platform.
#include "classroom/platforms/package.hpp"

#include <fmt/core.h>

#include "classroom/bundles/grader_copy.hpp"
#include "cli/edits_text.hpp"
#include "cli/invocation.hpp"
#include "cli/marking_options.hpp"
#include "cli/shared_options.hpp"
#include "report/terminal/layout.hpp"
#include "storage/error.hpp"

namespace workbook::cli {
namespace {

int run_package(const Arguments& arguments) {
  outlive_closed_pipes();
  const classroom::Platform& platform =
      classroom::find_platform(arguments.text("PLATFORM").value());
  const Course course = open_course(arguments);
  const classroom::PackageRequest request{
      .cells = chosen_cells(course, arguments),
      .assignment = arguments.text("--assignment"),
      .seed = chosen_marking_seed(arguments),
      .with_build = !arguments.has("--no-build"),
      .sandboxed = !arguments.has("--no-sandbox"),
      .holds_hidden = arguments.has("--hold-hidden"),
      .image = arguments.text("--image").value_or("cuda-workbook-grader"),
      .out = chosen_path(arguments, "--out")
                 .value_or(fmt::format("{}-autograder{}", platform.name,
                                       platform.is_uploaded_as_zip ? ".zip" : ""))};
  const classroom::BundleChanges changes = write_package(course, platform, request);

  const Style style = style_of(stdout);
  show(fmt::format("Wrote {}, with {}.\n", shown_path(request.out),
                   counted(request.cells.size(), "cell")));
  show(edits_text(changes, style));
  show(paragraph(platform.students_can_read
                     ? "Students can read it, so it has public cases only."
                     : "It holds any hidden cases and the seed: keep it from students.",
                 style));
  show(paragraph(platform.next_step, style));
  if (const std::string nvcc = classroom::fetched_nvcc_version(); !is_course_cuda(course, nvcc)) {
    show(
        paragraph(fmt::format("warning: the course marks with CUDA {}. Unless the platform's image "
                              "has that, the package fetches nvcc {} and grades with it.",
                              course.cuda_version, nvcc),
                  style_of(stderr), 0, Colour::warning),
        stderr);
  }
  return kExitPassed;
}

}  // namespace

Command package_command() {
  using Count = Option::Count;
  return {.name = "package",
          .audience = Command::Audience::instructors,
          .summary = "Make a ready autograder for a course platform",
          .options = {{"PLATFORM", Count::one, "",
                       "gradescope, prairielearn, classroom50, github or gitlab", true},
                      {"--out", Count::one, "DIR",
                       "A folder, or a name ending in .zip (default: PLATFORM-autograder)"},
                      assignment_option(),
                      cells_option(),
                      seed_option(),
                      seed_file_option(),
                      hold_hidden_option(),
                      {"--image", Count::one, "NAME", "The container image, for PrairieLearn"},
                      {"--no-build", Count::flag, "",
                       "Leave out this build: the platform compiles the grader"},
                      {"--no-sandbox", Count::flag, "", "For a platform that offers no sandbox"},
                      course_option()},
          .examples = {"grader package gradescope --assignment week-1 --seed-file seed.txt",
                       "grader package github --cells a,b --out ../students"},
          .run = run_package};
}

}  // namespace workbook::cli
