#include "teaching/stub_history.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "course/answer_files.hpp"
#include "process/process.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "teaching/progress.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStubsHead = "# The stubs that the grader has seen. Format 1";

/// One file of an exercise, and its stub. A hash is empty if there is no such file.
struct StubbedFile {
  std::string name;  ///< In exercises/.
  fs::path stub, exercise;
  std::string stub_hash, exercise_hash;

  bool differs() const { return !exercise_hash.empty() && exercise_hash != stub_hash; }
};

using Exercise = std::vector<StubbedFile>;
/// By a file's name, the hashes that its stub has had.
using StubHistory = std::map<std::string, std::set<std::string>>;

std::string hash_if_there(const fs::path& file) {
  return exists(file) ? sha256(replace_all(read_file(file), "\r\n", "\n")) : "";
}

Exercise files_of_exercise(const CellRef& cell) try {
  Exercise files = {{cell.exercise.filename(), cell.stub, cell.exercise}};
  for (const fs::path& stub : files_below(answer_folder(cell.stub))) {
    const fs::path below = stub.lexically_relative(answer_folder(cell.stub));
    files.push_back({cell.id / below, stub, answer_folder(cell.exercise) / below});
  }
  for (StubbedFile& file : files) {
    file.stub_hash = hash_if_there(file.stub);
    file.exercise_hash = hash_if_there(file.exercise);
  }
  return files.front().stub_hash.empty() ? Exercise{} : files;
} catch (const std::runtime_error&) {
  return {};
}

/// Nothing if a newer grader wrote it.
std::optional<StubHistory> read_stub_history(const fs::path& file) {
  std::error_code absent;
  StubHistory history;
  if (!is_regular_file(file, absent)) return history;
  const std::vector<std::string> lines = split_lines(read_file(file));
  if (!lines.empty() && lines.front() != kStubsHead &&
      lines.front().starts_with(kStubsHead.substr(0, kStubsHead.size() - 1))) {
    return std::nullopt;
  }
  for (const std::string& line : lines) {
    const std::size_t gap = line.find(' ');
    if (gap != std::string::npos && !line.starts_with('#'))
      history[line.substr(gap + 1)].insert(line.substr(0, gap));
  }
  return history;
}

std::string stub_history_text(const StubHistory& history) {
  std::string text = std::string(kStubsHead) + "\n";
  for (const auto& [name, hashes] : history) {
    for (const std::string& hash : hashes) text.append(hash).append(" ").append(name).append("\n");
  }
  return text;
}

/// A stub may change before the grader has ever seen it, as between a clone and a pull.
void learn_from_git(const fs::path& root, const Exercise& files, StubHistory& history) {
  std::vector<std::string> log = {"git",         "log",          "--format=",  "--raw",
                                  "--no-abbrev", "--no-renames", "--relative", "--"},
                           hash = {"git", "hash-object", "--"};
  for (const StubbedFile& file : files) {
    if (*file.stub.lexically_relative(root).begin() != "..") log.push_back(file.stub);
    hash.push_back(file.exercise);
  }
  if (log.back() == "--" || !find_program("git")) return;
  const auto lines_of = [&](const std::vector<std::string>& command) {
    const ProcessResult result = run_process({.arguments = command, .directory = root});
    return split_lines(result.exit_status == 0 ? result.output : "");
  };
  const std::vector<std::string> changes = lines_of(log);
  const std::vector<std::string> blobs = changes.empty() ? changes : lines_of(hash);
  for (std::size_t i = 0; i < std::min(files.size(), blobs.size()); ++i) {
    const std::string ending = "\t" + files[i].stub.lexically_relative(root).string();
    const auto has_blob = [&](const std::string& change) {
      return change.ends_with(ending) && change.find(blobs[i]) != std::string::npos;
    };
    if (std::ranges::any_of(changes, has_blob))
      history[files[i].name].insert(files[i].exercise_hash);
  }
}

/// Whether none of its files is edited, and the stub has changed one of them or gained one.
bool is_left_behind(const Exercise& files, StubHistory& history) {
  const auto is_edited = [&](const StubbedFile& file) {
    return file.differs() && !history[file.name].contains(file.exercise_hash);
  };
  const auto is_old = [&](const StubbedFile& file) {
    return file.differs() || (file.exercise_hash.empty() && history[file.name].empty());
  };
  return !files.empty() && !files.front().exercise_hash.empty() &&
         std::ranges::none_of(files, is_edited) && std::ranges::any_of(files, is_old);
}

void renew_exercise(const CellRef& ref, std::vector<fs::path>& written) {
  const auto renew = [&](const fs::path& stub, const fs::path& file) {
    if (update_file(weakly_canonical(file), read_file(stub))) written.push_back(file);
  };
  for (const std::string& name : load_cell(ref).files)
    renew(answer_folder(ref.stub) / name, answer_folder(ref.exercise) / name);
  renew(ref.stub, ref.exercise);
}

}  // namespace

std::vector<fs::path> follow_stubs(const Course& course) {
  const fs::path folder = course.root / kProgressFolder, record = folder / "stubs.txt";
  std::vector<fs::path> written;
  try {
    std::optional<StubHistory> history = read_stub_history(record);
    if (!history) return {};
    std::vector<Exercise> exercises;
    Exercise unknown;
    for (const CellRef& cell : course.cells) {
      for (const StubbedFile& file : exercises.emplace_back(files_of_exercise(cell))) {
        if (file.differs() && !history->contains(file.name)) unknown.push_back(file);
      }
    }
    learn_from_git(course.root, unknown, *history);
    for (std::size_t i = 0; i < exercises.size(); ++i) {
      try {
        if (is_left_behind(exercises[i], *history)) renew_exercise(course.cells[i], written);
        for (const StubbedFile& file : exercises[i]) (*history)[file.name].insert(file.stub_hash);
      } catch (const Error&) {  // The command that needs this cell says what is wrong with it.
        continue;
      }
    }
    update_file(record, stub_history_text(*history));
    if (!exists(folder / ".gitignore")) write_file(folder / ".gitignore", "*\n");
  } catch (const std::runtime_error&) {  // A course that can only be read is still of use.
    return written;
  }
  return written;
}

}  // namespace workbook
