#include "cli/marking_options.hpp"

#include <fmt/core.h>

#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "process/sandbox.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::cli {
namespace {

/// Below it, trying every seed against a public case's numbers takes minutes.
constexpr std::uint64_t kSmallestSafeSeed = std::uint64_t{1} << 32;

std::vector<Assignment> marked_assignments(const Course& course, const Arguments& arguments) {
  if (arguments.has("--cells")) return {};
  if (const auto name = arguments.text("--assignment")) return {find_assignment(course, *name)};
  return course.assignments;
}

}  // namespace

Option cells_option() { return {.name = "--cells", .value = "A,B", .help = "Only these cells"}; }

Option seed_file_option() {
  return {.name = "--seed-file",
          .value = "FILE",
          .help = "A secret seed: a file that holds a long number or phrase"};
}

Option no_sandbox_option() {
  return {"--no-sandbox", Option::Count::flag, "", "Run students' code with all your own rights"};
}

Option hold_hidden_option() {
  return {"--hold-hidden", Option::Count::flag, "",
          "On Gradescope, show hidden cases' results only after the deadline"};
}

std::vector<Option> gradebook_options() {
  using Count = Option::Count;
  return {{"--worksheet", Count::one, "FILE", "Moodle's grading worksheet, to fill in"},
          {"--canvas-export", Count::one, "FILE", "Canvas's export of its gradebook, to fill in"},
          {"--canvas-column", Count::one, "NAME",
           "The title or number of its column (default: the assignment's name)"},
          {"--roster", Count::one, "FILE", "Who is enrolled, to list those who handed in nothing"},
          {"--absent", Count::one, "zero|blank", "What those get (default: zero)"}};
}

classroom::GradebookRequest chosen_gradebook(const Arguments& arguments) {
  const std::string absent = arguments.text("--absent").value_or("zero");
  if (absent != "zero" && absent != "blank") {
    throw Error(fmt::format("--absent takes zero or blank, not \"{}\"", absent));
  }
  return {.worksheet = chosen_path(arguments, "--worksheet"),
          .canvas_export = chosen_path(arguments, "--canvas-export"),
          .roster = chosen_path(arguments, "--roster"),
          .canvas_column = arguments.text("--canvas-column").value_or(""),
          .absent_is_blank = absent == "blank"};
}

std::optional<std::filesystem::path> chosen_path(const Arguments& arguments,
                                                 const std::string& name) {
  const std::optional<std::string> typed = arguments.text(name);
  if (typed == "") throw Error(name + " is empty: give a path");
  return typed;
}

std::vector<CellRef> chosen_cells(const Course& course, const Arguments& arguments) {
  const std::vector<std::string> typed =
      split_words(replace_all(join(arguments.list("--cells"), " "), ",", " "));
  if (arguments.has("--cells") && typed.empty()) throw Error("--cells names no cell");
  return select_cells(course, typed, arguments.text("--assignment"));
}

classroom::Seed chosen_marking_seed(const Arguments& arguments) {
  const auto file = chosen_path(arguments, "--seed-file");
  if (!file) return {.value = chosen_seed(arguments)};
  if (arguments.has("--seed")) throw Error("give --seed or --seed-file, not both");
  const classroom::Seed seed = classroom::read_secret_seed(*file);
  if (seed.value < kSmallestSafeSeed) {
    show("warning: the secret seed is a small number, which a student could find by trial\n",
         stderr);
  }
  return seed;
}

classroom::MarkingSettings marking_settings(const Arguments& arguments) {
  classroom::MarkingSettings settings{.course = open_course(arguments)};
  const Course& course = settings.course;
  for (const CellRef& cell : chosen_cells(course, arguments)) {
    settings.cells.push_back(load_cell(cell));
  }
  if (settings.cells.empty()) throw Error("this course has no cells to mark");
  settings.toolkit = find_toolkit();
  settings.scheme =
      classroom::make_scheme(course, settings.cells, marked_assignments(course, arguments),
                             chosen_marking_seed(arguments), settings.toolkit.version);
  return settings;
}

bool insist_on_sandbox(const Arguments& arguments, const Course& course,
                       std::vector<std::filesystem::path> secrets) {
  if (arguments.has("--no-sandbox")) return false;
  const SandboxSupport sandbox = available_sandbox();
  if (sandbox.kind == SandboxKind::none) {
    throw Error(fmt::format(
        "there is no sandbox for students' code here: {}\nWith --no-sandbox it runs with all your "
        "own rights. That option is never remembered: give it each time.",
        sandbox.description));
  }
  secrets.insert(secrets.end(), {course.root, stock_course_dir().value_or(course.root)});
  if (const auto seed = chosen_path(arguments, "--seed-file")) secrets.push_back(*seed);
  keep_from_sandbox(secrets, compiler_folders(find_toolkit()));
  return true;
}

}  // namespace workbook::cli
