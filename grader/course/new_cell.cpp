#include "course/new_cell.hpp"

#include <fmt/core.h>

#include <map>

#include "course/answer_files.hpp"
#include "course/course.hpp"
#include "course/data_file.hpp"
#include "storage/assets.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"

namespace workbook {
namespace {

namespace fs = std::filesystem;
using NewFiles = std::map<fs::path, std::string>;

std::string example_file(const std::string& name, const std::string& id) {
  return fill_template(asset("course/assets/" + name), {{"id", id}});
}

NewFiles example_files(const CellRef& cell) {
  return {{cell.spec, example_file("cell.yaml", cell.id)},
          {cell.reference, example_file("reference.cpp", cell.id)},
          {cell.lesson, example_file("lesson.md", cell.id)},
          {cell.stub, example_file("stub.cu", cell.id)},
          {cell.solution, example_file("solution.cu", cell.id)},
          {cell.mistakes / "no-guard.cu", example_file("no-guard.cu", cell.id)}};
}

/// Replaces the id only in paths and commands: an id such as "templates" is also a plain word.
std::string renamed(std::string text, const std::string& from, const std::string& to) {
  text = replace_all(text, from + ".cu", to + ".cu");
  for (const std::string command :
       {"grade lesson ", "grade check ", "grade hint ", "grade quiz ", "grade bench "}) {
    for (const std::string& name : {from, from.substr(0, from.find('-') == 1 ? 1 : from.size())}) {
      for (const char* end : {"\n", "\r", "`", " "})
        text = replace_all(text, command + name + end, command + to + end);
    }
  }
  return text;
}

NewFiles copied_files(const CellRef& original, const CellRef& cell) {
  if (!fs::exists(original.solution)) {
    throw Error(
        fmt::format("{} cannot be copied: this copy of the course has no solutions", original.id));
  }
  NewFiles files;
  const auto add = [&](const fs::path& from, const fs::path& to) {
    const std::string content = read_file(from);
    const bool is_text = !is_data_file(from) && content.find('\0') == std::string::npos;
    files.emplace(to, is_text ? renamed(content, original.id, cell.id) : content);
  };
  const auto add_folder = [&](const fs::path& from, const fs::path& to) {
    if (!fs::is_directory(from)) return;
    for (const fs::path& file : fs::recursive_directory_iterator(from)) {
      if (fs::is_regular_file(file)) add(file, to / file.lexically_relative(from));
    }
  };
  add_folder(original.folder, cell.folder);
  add_folder(original.mistakes, cell.mistakes);
  add_folder(original.variants, cell.variants);
  add(original.solution, cell.solution);
  add_folder(answer_folder(original.solution), answer_folder(cell.solution));
  add_folder(answer_folder(original.stub), answer_folder(cell.exercise));
  if (fs::exists(original.survivors)) add(original.survivors, cell.survivors);
  if (original.folder.parent_path() != cell.folder.parent_path()) {
    for (const fs::path& headers : original.include_dirs)
      add_folder(headers, cell.folder / "include");
  }
  return files;
}

void add_course_files(const fs::path& root, NewFiles& files) {
  if (!fs::exists(root / "cells"))
    files[root / "cells/course.yaml"] = example_file("course.yaml", "");
  const fs::path schema = "cells/cell.schema.json";
  if (const auto stock = stock_course_dir();
      stock && fs::exists(*stock / schema) && !fs::exists(root / schema)) {
    files[root / schema] = read_file(*stock / schema);
  }
}

}  // namespace

std::vector<fs::path> create_cell(const fs::path& root, const std::string& id,
                                  const std::optional<CellRef>& original) {
  if (!is_cell_id(id)) {
    throw Error(fmt::format(
        "\"{}\" cannot be a cell's id: use lower-case letters, digits, - and _, as in my-scan",
        id));
  }
  const CellRef cell = cell_at(root, id);
  if (fs::exists(cell.spec))
    throw Error(fmt::format("there is a cell {} already: choose another id", id));
  NewFiles files = original ? copied_files(*original, cell) : example_files(cell);
  files[cell.exercise] = files[cell.stub];
  add_course_files(root, files);
  std::vector<fs::path> made;
  for (const auto& file : files) {
    if (fs::exists(file.first))
      throw Error(
          fmt::format("{} exists already: move it, or choose another id", shown_path(file.first)));
    made.push_back(file.first);
  }
  for (const auto& [path, content] : files) write_file(path, content);
  return made;
}

}  // namespace workbook
