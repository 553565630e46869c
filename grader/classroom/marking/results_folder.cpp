#include "classroom/marking/results_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "classroom/marking/memory.hpp"
#include "report/json.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"

// A field that a file lacks keeps its default, so older folders open after one is added.
#define WORKBOOK_STORED NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

namespace workbook {

NLOHMANN_JSON_SERIALIZE_ENUM(Verdict, {{Verdict::not_started, "not-started"},
                                       {Verdict::pass, "pass"},
                                       {Verdict::fail, "fail"},
                                       {Verdict::compile_error, "compile-error"},
                                       {Verdict::unsupported, "unsupported"}})
WORKBOOK_STORED(Penalty, amount, is_percent)
WORKBOOK_STORED(LatePolicy, period, each, cap, of_earned, grace, cutoff)
WORKBOOK_STORED(HandPart, name, max_points)

namespace classroom {

NLOHMANN_JSON_SERIALIZE_ENUM(Student::Origin,
                             {{Student::Origin::folder, "folder"},
                              {Student::Origin::canvas, "canvas"},
                              {Student::Origin::anonymous_canvas, "anonymous-canvas"},
                              {Student::Origin::moodle, "moodle"}})
NLOHMANN_JSON_SERIALIZE_ENUM(AnswerFile::State, {{AnswerFile::State::unreadable, "unreadable"},
                                                 {AnswerFile::State::found, "found"},
                                                 {AnswerFile::State::missing, "missing"},
                                                 {AnswerFile::State::ambiguous, "ambiguous"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Adjustment::Kind, {{Adjustment::Kind::note, "note"},
                                                {Adjustment::Kind::by_hand, "by-hand"},
                                                {Adjustment::Kind::late, "late"},
                                                {Adjustment::Kind::bonus, "bonus"},
                                                {Adjustment::Kind::absent, "absent"},
                                                {Adjustment::Kind::excused, "excused"}})
WORKBOOK_STORED(Student, id, name, origin, platform_id, late)
WORKBOOK_STORED(AnswerFile, state, file, source_hash, text_hash, problem, others, misnamed,
                passed_over)
WORKBOOK_STORED(HandedFile, path, hash, problem)
WORKBOOK_STORED(Seed, value, secret)
WORKBOOK_STORED(SchemeCell, id, title, max_points, has_hidden_cases, spec_hash, model_text_hash)
WORKBOOK_STORED(Column, name, points, is_assignment, due, zone, late, by_hand)
WORKBOOK_STORED(Scheme, title, cells, columns, seed, compiler_version, grader_version)
WORKBOOK_STORED(Override, given, points, reason)
WORKBOOK_STORED(CellMark, cell, answer, result_key, verdict, graded_points, faults, unsupported,
                failure, overridden, waits_for_gpu, why_untimed, incomplete)
WORKBOOK_STORED(Adjustment, kind, name, reason, points, max_points, blank, assignment)
WORKBOOK_STORED(StudentMarks, student, cells, seed, compiler_version, grader_version, adjustments)
WORKBOOK_STORED(Revision, time, marks)
WORKBOOK_STORED(Shard, index, count)
WORKBOOK_STORED(Manifest, scheme, shard, class_hash, students, strays, complete)
WORKBOOK_STORED(KeptAnswer, answer, replaces)
WORKBOOK_STORED(KeptWork, student, names, answers, files)
WORKBOOK_STORED(KeptDownload, paths, students, strays)
WORKBOOK_STORED(Memory, options, seed, main, added)

namespace {

constexpr int kMarkingFormat = 1;
/// These files hold the seed and the hidden cases.
constexpr int kOwnerOnly = 0600;

template <typename Value>
std::optional<Value> read_stored(const std::filesystem::path& file, const char* key) {
  if (!exists(file)) return std::nullopt;
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(file));
    if (const int format = json.at("format"); format > kMarkingFormat) {
      throw Error(fmt::format("{} has format {}, from a newer grader; this one reads format {}",
                              file.string(), format, kMarkingFormat));
    }
    return json.at(key).get<Value>();
  } catch (const nlohmann::json::exception&) {
    throw Error(fmt::format(
        "{} is damaged: restore it, or remove it and mark again to make it anew", file.string()));
  }
}

void write_stored(const std::filesystem::path& file, const char* key, nlohmann::json value) {
  const nlohmann::json json{{"format", kMarkingFormat}, {key, std::move(value)}};
  update_file(file, json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n",
              kOwnerOnly);
}

}  // namespace

ResultsFolder::ResultsFolder(const std::filesystem::path& root)
    : root_(std::filesystem::weakly_canonical(std::filesystem::absolute(root))) {}

void ResultsFolder::claim() {
  std::error_code problem;
  create_directories(root_, problem);
  if (!problem) {
    lock_ = Descriptor(::open((root_ / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kOwnerOnly));
    if (!lock_) problem.assign(errno, std::generic_category());
  }
  if (problem)
    throw Error(fmt::format("cannot write in {}: {}", root_.string(), problem.message()));
  // Unlike flock's, this lock is not shared with the children that grade, so it ends with us.
  // A file system that has no locks, as some clusters', is no reason to stop.
  if (::lockf(lock_.get(), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw Error(fmt::format("another marking is writing in {}", root_.string()));
  }
  manifest();  // Refuses a newer grader's folder before anything in it changes.
}

std::optional<Manifest> ResultsFolder::manifest() const {
  return read_stored<Manifest>(root_ / "marking.json", "marking");
}

void ResultsFolder::store(const Manifest& manifest) const {
  write_stored(root_ / "marking.json", "marking", manifest);
}

std::optional<Memory> ResultsFolder::memory() const {
  return read_stored<Memory>(root_ / "remembered.json", "memory");
}

void ResultsFolder::store(const Memory& memory) const {
  write_stored(root_ / "remembered.json", "memory", memory);
}

std::optional<CellResult> ResultsFolder::result(const std::string& key) const {
  const std::filesystem::path file = root_ / "results" / (key + ".json");
  if (!exists(file)) return std::nullopt;
  try {
    const std::string text = read_file(file);
    if (breaks_own_hash(text)) return std::nullopt;
    Report stored = report::report_from_json(text, file.string());
    if (stored.cells.size() == 1) return std::move(stored.cells.front());
  } catch (const Error&) {
    // The file is damaged, as after a power cut. A newer grader's results have other keys, so they
    // never come here.
  }
  return std::nullopt;
}

void ResultsFolder::store(const std::string& key, const CellResult& result) const {
  const Report stored{.seed = 0, .cells = {result}, .seed_is_secret = true};
  write_file(root_ / "results" / (key + ".json"), with_own_hash(report::to_json(stored)),
             kOwnerOnly);
}

std::vector<Revision> ResultsFolder::revisions(const std::string& student) const {
  return read_stored<std::vector<Revision>>(root_ / "records" / (student + ".json"), "revisions")
      .value_or(std::vector<Revision>{});
}

void ResultsFolder::store(const std::vector<Revision>& revisions) const {
  write_stored(root_ / "records" / (revisions.back().marks.student.id + ".json"), "revisions",
               revisions);
}

std::vector<std::string> ResultsFolder::students() const {
  std::vector<std::string> ids;
  std::error_code none_yet;
  for (const auto& entry : std::filesystem::directory_iterator(root_ / "records", none_yet)) {
    const std::string id = entry.path().stem().string();
    if (entry.path().extension() == ".json" && !id.starts_with('.')) ids.push_back(id);
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace classroom
}  // namespace workbook
