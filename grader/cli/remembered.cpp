#include "cli/remembered.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/early_marking.hpp"
#include "cli/invocation.hpp"
#include "cli/marking_options.hpp"
#include "cli/shared_options.hpp"
#include "report/terminal/layout.hpp"
#include "storage/error.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

/// Not --no-sandbox, which must be chosen each time, nor what only suits one machine or run.
std::vector<Option> remembered_options() {
  std::vector<Option> options = gradebook_options();
  options.insert(options.begin(), {course_option(),
                                   assignment_option(),
                                   cells_option(),
                                   {.name = "--any-cuda", .count = Option::Count::flag}});
  return options;
}

bool takes_path(const Option& option) { return option.value == "FILE" || option.value == "DIR"; }

std::set<std::string> names_to_forget(const Arguments& typed, std::vector<Option> options,
                                      std::vector<std::string> known) {
  for (Option& option : options) known.push_back(option.name.erase(0, 2));
  std::set<std::string> names;
  for (std::string name : split_words(replace_all(join(typed.list("--forget"), " "), ",", " "))) {
    name.erase(0, name.find_first_not_of('-'));
    if (name == "seed-file") name = "seed";
    if (std::count(known.begin(), known.end(), name) == 0) {
      throw Error(fmt::format("--forget takes any of {}, not \"{}\"", join(known, ", "), name));
    }
    names.insert("--" + name);
  }
  return names;
}

/// What is kept and what is not, in words for the instructor.
class Recollection {
 public:
  void keep(const std::string& words) { kept_.push_back(words); }
  void note(const std::string& sentence) { notes_ += "  " + sentence + "\n"; }

  void tell(const std::filesystem::path& folder) const {
    if (kept_.empty() && notes_.empty()) return;
    show(terminal_safe(fmt::format("Remembered from {}: {}\n{}", shown_path(folder),
                                   kept_.empty() ? "nothing" : join(kept_, ", "), notes_)));
  }

 private:
  std::vector<std::string> kept_;
  std::string notes_;
};

std::string option_words(const Option& option, const std::string& value) {
  if (option.count == Option::Count::flag) return option.name;
  return option.name + " " + shell_quoted(takes_path(option) ? shown_path(value) : value);
}

/// Leaves in `values` those of `options` that hold for this run.
void join_options(const Arguments& typed, const std::vector<Option>& options,
                  const std::set<std::string>& forgotten,
                  std::map<std::string, std::string>& values, Recollection& said) {
  std::map<std::string, std::string> joined;
  for (const Option& option : options) {
    const std::string& name = option.name;
    if (typed.has(name)) {
      joined[name] = takes_path(option)
                         ? weakly_canonical(absolute(chosen_path(typed, name).value())).string()
                         : typed.text(name).value_or("");
    }
    if (!values.contains(name)) continue;
    const std::string before = option_words(option, values[name]);
    if (typed.has(name)) {
      const std::string now = option_words(option, joined[name]);
      if (now != before) said.note(fmt::format("{} replaces {}.", now, before));
    } else if (forgotten.contains(name)) {
      said.note(fmt::format("{} is dropped.", before));
    } else if (takes_path(option) && !std::filesystem::exists(values[name])) {
      throw Error(fmt::format("the remembered {} is gone: give {} again, or --forget {}", before,
                              name, name.substr(2)));
    } else {
      joined[name] = values[name];
      said.keep(before);
    }
  }
  values = joined;
}

Arguments arguments_from(const std::map<std::string, std::string>& values, const Arguments& typed) {
  std::map<std::string, std::vector<std::string>> all;
  for (const auto& [name, value] : values) all[name] = {value};
  for (const char* name : {"--seed", "--seed-file"}) {
    if (typed.has(name)) all[name] = typed.list(name);
  }
  return Arguments(all);
}

std::string seed_words(const classroom::Seed& seed) {
  return seed.secret ? "the secret seed" : fmt::format("seed {}", seed.value);
}

/// Returns whether `seed` holds for this run.
bool recall_seed(const Arguments& typed, bool forgotten, const classroom::Seed& seed,
                 Recollection& said) {
  const auto file = chosen_path(typed, "--seed-file");
  if (!file && !typed.has("--seed") && !forgotten) {
    said.keep(seed_words(seed));
    return true;
  }
  const classroom::Seed now =
      file ? classroom::read_secret_seed(*file) : classroom::Seed{chosen_seed(typed)};
  if (now != seed) {
    said.note(fmt::format("{} replaces {}, so marks may change.",
                          now.secret ? "A new secret seed" : fmt::format("Seed {}", now.value),
                          seed_words(seed)));
  }
  return false;
}

std::string work_words(const classroom::KeptDownload& download) {
  std::vector<std::string> paths;
  paths.reserve(download.paths.size());
  for (const std::string& path : download.paths) paths.push_back(shown_path(path));
  return fmt::format("work of {}{}", counted(download.students.size(), "student"),
                     paths.empty() ? "" : " from " + join(paths, " and "));
}

void recall_work(const Arguments& typed, bool forgets_added, classroom::Memory& memory,
                 Recollection& said) {
  if (const auto path = chosen_path(typed, "SUBMISSIONS"); !path) {
    said.keep("the " + work_words(memory.main));
  } else if (!memory.main.paths.empty() &&
             memory.main.paths.front() != weakly_canonical(absolute(*path))) {
    said.note(fmt::format("{} replaces the {}. Further work goes in with --add.", path->string(),
                          work_words(memory.main)));
  }
  if (memory.added.students.empty()) return;
  if (forgets_added) {
    said.note(fmt::format("The added {} is dropped.", work_words(memory.added)));
    memory.added = {};
  } else {
    said.keep("the added " + work_words(memory.added));
  }
}

/// A course that has moved, as to another machine, is known by its title.
void follow_moved_course(const Arguments& typed, const classroom::ResultsFolder& folder,
                         classroom::Memory& memory, Recollection& said) {
  const auto course = memory.options.find("--course");
  if (course == memory.options.end() || typed.has("--course") ||
      std::filesystem::exists(course->second)) {
    return;
  }
  const Course here = open_course(typed);
  const std::optional<classroom::Manifest> manifest = folder.manifest();
  if (!manifest || manifest->scheme.title != here.title) return;
  said.note(fmt::format("The course is no longer in {}.", course->second));
  course->second = here.root;
}

}  // namespace

Option forget_option() {
  return {"--forget", Option::Count::many, "NAME",
          "Drop a remembered option, such as worksheet, cells, seed or add"};
}

Recalled recall_for_mark(const Arguments& typed) {
  const auto like = chosen_path(typed, "--like");
  const classroom::ResultsFolder folder(like.value_or(chosen_path(typed, "--out").value()));
  std::optional<classroom::Memory> earlier = folder.memory();
  if (!earlier) earlier = early_memory(folder, typed);
  if (like && !earlier) throw Error(fmt::format("{} holds no marking", like->string()));
  classroom::Memory memory = earlier.value_or(classroom::Memory{});

  std::vector<Option> options = remembered_options();
  std::set<std::string> forgotten = names_to_forget(typed, options, {"seed", "add"});
  // The two make one choice of cells, so either replaces both.
  if (typed.has("--cells") || typed.has("--assignment")) {
    forgotten.insert({"--cells", "--assignment"});
  }
  if (typed.has("--shard")) {
    for (const Option& option : gradebook_options()) memory.options.erase(option.name);
  }
  if (forgotten.contains("--canvas-export")) forgotten.insert("--canvas-column");
  Recollection said;
  if (!forgotten.contains("--course")) follow_moved_course(typed, folder, memory, said);
  const bool keeps_seed =
      earlier && recall_seed(typed, forgotten.contains("--seed"), memory.seed, said);
  join_options(typed, options, forgotten, memory.options, said);
  if (earlier) recall_work(typed, forgotten.contains("--add"), memory, said);
  said.tell(folder.root());
  return {arguments_from(memory.options, typed), memory, keeps_seed};
}

Recalled recall_for_merge(const Arguments& typed, const std::filesystem::path& out) {
  const classroom::ResultsFolder folder(out);
  classroom::Memory memory = folder.memory().value_or(classroom::Memory{});
  std::set<std::string> forgotten = names_to_forget(typed, gradebook_options(), {});
  if (forgotten.contains("--canvas-export")) forgotten.insert("--canvas-column");
  Recollection said;
  join_options(typed, gradebook_options(), forgotten, memory.options, said);
  said.tell(folder.root());
  return {arguments_from(memory.options, typed), memory};
}

Course marked_course(const Arguments& typed, const classroom::ResultsFolder& folder) {
  classroom::Memory memory = folder.memory().value_or(classroom::Memory{});
  Recollection said;
  follow_moved_course(typed, folder, memory, said);
  if (typed.has("--course") || !memory.options.contains("--course")) return open_course(typed);
  return load_course(memory.options["--course"]);
}

}  // namespace workbook::cli
