#include "teaching/notebook.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "course/answer_files.hpp"
#include "storage/assets.hpp"
#include "teaching/notebook_wording.hpp"
#include "text/decode.hpp"
#include "text/markup.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"

namespace workbook {
namespace {

class NotebookCells {
 public:
  void add_markdown(std::string_view text) { add("markdown", text); }
  void add_code(std::string_view text) {
    add("code", text);
    cells_.back()["execution_count"] = nullptr;
    cells_.back()["outputs"] = nlohmann::json::array();
  }
  const nlohmann::json& json() const { return cells_; }

 private:
  void add(const char* type, std::string_view text) {
    // A list of lines, as Jupyter saves it, so that a diff shows only the student's changes.
    nlohmann::json lines = nlohmann::json::array();
    const std::vector<std::string> pieces = split(trim(text), '\n');
    for (const std::string& line : pieces) lines.push_back(line + "\n");
    lines.back() = pieces.back();
    cells_.push_back({{"cell_type", type},
                      {"id", fmt::format("cell-{}", cells_.size() + 1)},
                      {"metadata", nlohmann::json::object()},
                      {"source", lines}});
  }

  nlohmann::json cells_ = nlohmann::json::array();
};

std::string set_up_code(const NotebookPlan& plan) {
  std::string code;
  if (!plan.requirement.empty())
    code += fmt::format("%pip install --quiet {}\n", shell_quoted(plan.requirement));
  if (!plan.course.empty())
    code += fmt::format("%env WORKBOOK_COURSE={}\n", relative(plan.course, plan.folder).string());
  return code + "%load_ext cuda_workbook";
}

/// A notebook's reader has no folder of the course to look in.
void add_named_headers(NotebookCells& cells, const Cell& cell, const std::string& lesson) {
  std::string stubs;
  for (const std::filesystem::path& file : answer_files(cell, cell.stub, cell.stub))
    stubs += read_text(file);
  for (const std::filesystem::path& folder : cell.include_dirs) {
    for (const std::filesystem::path& file : files_below(folder)) {
      const std::string name = file.lexically_relative(folder);
      const bool named = stubs.find('"' + name + '"') != std::string::npos ||
                         lesson.find("include/" + name + '`') != std::string::npos;
      if (!named || is_source_file(file)) continue;
      std::string block = markdown_block(read_text(file));
      block.replace(block.find("text"), 4, "cpp");
      cells.add_markdown(render_html(
          "<details><summary>The header <code>{{name}}</code></summary>\n\n{{{block}}}\n</details>",
          {{"name", name}, {"block", block}}));
    }
  }
}

}  // namespace

std::string notebook_text(const NotebookPlan& plan) {
  NotebookCells cells;
  cells.add_markdown(fmt::format("# {}\n\n{}", markdown_escaped(plan.title),
                                 asset("teaching/assets/notebook_introduction.md")));
  cells.add_code(set_up_code(plan));
  for (const Cell& cell : plan.cells) {
    const std::string lesson = lesson_for_notebook(cell, plan.folder);
    cells.add_markdown(lesson);
    add_named_headers(cells, cell, lesson);
    for (const std::string& name : cell.files) {
      cells.add_code(fmt::format("%%check {}\n{}", shell_quoted(cell.id + "/" + name),
                                 stub_for_notebook(answer_folder(cell.stub) / name)));
    }
    cells.add_code(fmt::format("%%check {}\n{}", cell.id, stub_for_notebook(cell.stub)));
  }
  const nlohmann::json kernel = {
      {"display_name", "Python 3"}, {"language", "python"}, {"name", "python3"}};
  const nlohmann::json notebook = {{"cells", cells.json()},
                                   {"metadata", {{"kernelspec", kernel}}},
                                   {"nbformat", 4},
                                   {"nbformat_minor", 5}};
  return notebook.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace workbook
