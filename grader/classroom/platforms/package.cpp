#include "classroom/platforms/package.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "classroom/bundles/course_copy.hpp"
#include "classroom/bundles/grader_copy.hpp"
#include "course/answer_files.hpp"
#include "storage/assets.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"

namespace workbook::classroom {
namespace {

/// The package's one assignment, which keeps the points that its cells have here.
constexpr const char* kPackagedAssignment = "packaged";

/// The same for the same question, so that packaging it again keeps PrairieLearn's records.
std::string uuid_of(const std::string& name) {
  const std::string hex = sha256(name);
  return fmt::format("{}-{}-4{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                     hex.substr(15, 3), hex.substr(18, 12));
}

std::string prairielearn_question(const std::vector<Cell>& cells) {
  nlohmann::json values;
  for (const Cell& cell : cells) {
    nlohmann::json files;
    for (const std::string& name : cell.files)
      files.push_back({{"name", std::filesystem::path(name).filename()},
                       {"text", read_text(answer_folder(cell.stub) / name)}});
    values["cells"].push_back({{"id", cell.id},
                               {"files", files},
                               {"title", cell.title},
                               {"summary", cell.summary},
                               {"stub", read_text(cell.stub)}});
  }
  // PrairieLearn reads the result as a Mustache template too.
  return replace_all(render_html(asset("classroom/assets/prairielearn-question.html"), values),
                     "{{", "&#123;&#123;");
}

std::map<std::string, std::string> template_values(const Course& course,
                                                   const std::vector<Cell>& cells,
                                                   const Platform& platform,
                                                   const PackageRequest& request) {
  const std::string title = course.title + (request.assignment ? ": " + *request.assignment : "");
  std::string options = fmt::format("--assignment {} ", kPackagedAssignment);
  options += request.seed.secret ? R"(--seed-file "$here/seed")"
                                 : fmt::format("--seed {}", request.seed.value);
  if (request.holds_hidden) options += " --hold-hidden";
  const std::string sandbox_option = request.sandboxed ? "" : " --no-sandbox";
  std::string identity = title;
  for (const Cell& cell : cells) identity += " " + cell.id;
  const auto quoted = [](const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  };
  return {{"platform", std::string(platform.name)},
          {"options", options + sandbox_option},
          {"sandbox_option", sandbox_option},
          {"time_limit", std::to_string(platform.time_limit.count())},
          {"title_json", quoted(title)},
          {"image_json", quoted(request.image)},
          {"uuid", uuid_of(identity)},
          {"question", prairielearn_question(cells)}};
}

Bundle package_for(Course course, const Platform& platform, const PackageRequest& request) {
  std::vector<Cell> cells;
  for (const CellRef& ref : request.cells) cells.push_back(load_cell(ref));
  course.assignments = {{kPackagedAssignment, request.cells}};

  Bundle bundle;
  const auto values = template_values(course, cells, platform, request);
  for (const std::string& folder : platform.templates) bundle.add_templates(folder, values);
  const HiddenCases hidden =
      platform.students_can_read ? HiddenCases::left_out : HiddenCases::included;
  bundle.nest(platform.home / "course", copy_of_cells(course, cells, hidden));
  const Carried build = platform.largest_package > 0 ? Carried::small_build : Carried::build;
  bundle.nest(platform.home / "grader",
              portable_grader(request.with_build ? build : Carried::source, course.cuda_version));
  if (request.seed.secret) {
    bundle.add(platform.home / "seed", fmt::format("{}\n", request.seed.value), 0600);
  }
  return bundle;
}

}  // namespace

BundleChanges write_package(const Course& course, const Platform& platform,
                            const PackageRequest& request) {
  if (request.seed.secret && platform.students_can_read) {
    throw Error(
        fmt::format("students can read a {} package, so it takes no --seed-file: use the secret "
                    "seed with `mark`",
                    platform.name));
  }
  if (request.holds_hidden) insist_on_holding(platform);
  if (request.cells.empty()) throw Error("this course has no cells to package");
  Bundle bundle = package_for(course, platform, request);
  if (platform.largest_package > 0 && bundle.zipped().size() > platform.largest_package) {
    throw Error(fmt::format("{} takes at most {} MB: package fewer cells, or give --no-build",
                            platform.name, platform.largest_package >> 20));
  }
  if (request.out.extension() == ".zip") {
    write_file(absolute(request.out), bundle.zipped(), 0600);
    return {};
  }
  if (platform.is_uploaded_as_zip) bundle.add("autograder.zip", bundle.zipped(), 0600);
  return bundle.write_to(request.out, ".package");
}

}  // namespace workbook::classroom
