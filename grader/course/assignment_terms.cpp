#include "course/assignment_terms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/course.hpp"
#include "course/dates.hpp"
#include "course/document.hpp"
#include "course/spec_words.hpp"
#include "storage/error.hpp"
#include "text/csv.hpp"

namespace workbook {
namespace {

Penalty read_penalty(const Node& node) {
  const std::string text = node.text();
  const bool is_percent = text.ends_with('%');
  const double amount = csv_number(text.substr(0, text.size() - (is_percent ? 1 : 0))).value_or(-1);
  if (amount < 0 || amount > (is_percent ? 100 : kMostPoints)) {
    node.fail(fmt::format("\"{}\" is neither points, as in 2, nor a share, as in 10%", text));
  }
  return {amount, is_percent};
}

std::int64_t read_length_of_time(const Node& node) {
  const std::string text = node.text();
  try {
    return read_duration(text);
  } catch (const Error& error) {
    node.fail(error.what());
  }
}

LatePolicy read_late_policy(const Node& node) {
  node.allow_only(spec::Words{"per_day", "per_hour", "of", "cap", "grace", "cutoff"});
  LatePolicy policy;
  for (const auto& [key, period] :
       {std::pair{"per_day", kSecondsInADay}, {"per_hour", kSecondsInAnHour}}) {
    const Node* each = node.find(key);
    if (each == nullptr) continue;
    if (policy.period != 0) each->fail("give per_day or per_hour, not both");
    policy.period = period;
    policy.each = read_penalty(*each);
  }
  if (const Node* of = node.find("of")) {
    policy.of_earned = of->choice(spec::Words{"maximum", "earned"}) == 1;
  }
  if (const Node* cap = node.find("cap")) policy.cap = read_penalty(*cap);
  if (const Node* grace = node.find("grace")) policy.grace = read_length_of_time(*grace);
  if (const Node* cutoff = node.find("cutoff")) policy.cutoff = read_length_of_time(*cutoff);
  if (!policy.costs_points()) node.fail("give per_day, per_hour or cutoff");
  return policy;
}

HandPart read_hand_part(const Node& entry) {
  if (!is_cell_id(entry.key)) entry.fail("a part's name is lower-case letters, digits, - and _");
  const auto is_among = [&](const auto& words) {
    return std::count(std::begin(words), std::end(words), entry.key) > 0;
  };
  if (is_among(kAdjustmentWords) ||
      is_among(spec::Words{"student", "total", "max", "absent", "status"})) {
    entry.fail("the gradebook uses this word: give the part another name");
  }
  return {entry.key, entry.number(0, kMostPoints)};
}

}  // namespace

double LatePolicy::penalty(std::int64_t late, double earned, double most) const {
  if (cutoff >= 0 && late > cutoff) return earned;
  if (period == 0) return 0;
  const auto points = [&](const Penalty& given) {
    return given.is_percent ? given.amount / 100 * (of_earned ? earned : most) : given.amount;
  };
  const std::int64_t periods_begun = (late + period - 1) / period;
  return std::min({points(each) * periods_begun, points(cap), earned});
}

AssignmentTerms read_assignment_terms(const Node& assignment) {
  AssignmentTerms terms;
  if (const Node* due = assignment.find("due")) {
    terms.due = due->text();
    terms.due_origin = due->origin();
  }
  if (const Node* late = assignment.find("late")) {
    if (terms.due.empty()) late->fail("a late policy needs the assignment's `due`");
    terms.late = read_late_policy(*late);
  }
  if (const Node* parts = assignment.find("by_hand")) {
    for (const Node& entry : parts->entries()) terms.by_hand.push_back(read_hand_part(entry));
  }
  return terms;
}

}  // namespace workbook
