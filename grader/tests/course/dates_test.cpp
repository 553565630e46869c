#include "course/dates.hpp"

#include <doctest/doctest.h>

#include "course/assignment_terms.hpp"
#include "course/document.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

/// 2026-03-02 22:59 UTC.
constexpr std::int64_t kMarchSecond = 1772492340;

AssignmentTerms terms_in(const std::string& yaml) {
  return read_assignment_terms(parse_document(yaml, "course.yaml"));
}

}  // namespace

TEST_CASE("a time is read as people type it and as Moodle writes it") {
  for (const char* text :
       {"2026-03-02 23:59", "2026-03-02", "2026-03-02T22:59:00Z", "2026-03-02 22:59 UTC",
        "2026-03-02T17:59:00-05:00", "2026-03-03 04:29 +0530", "2026-03-02 17:59 America/New_York",
        "2026-03-02 Europe/Berlin", "Monday, 2 March 2026, 11:59 PM", "02.03.2026 23:59",
        "Monday, March 2, 2026, 11:59 pm", "Montag, 2. März 2026, 23:59",
        "lunes, 2 de marzo de 2026, 23:59"}) {
    CAPTURE(text);
    CHECK(read_time(text, "+01:00", DateAlone::end_of_day).seconds == kMarchSecond);
  }
  for (const char* text : {"3/14/2026 10:00", "14/03/2026 10:00"}) {
    CHECK(zoned_time_text(read_time(text, "UTC", DateAlone::refused)) == "2026-03-14 10:00 UTC");
  }
  const ZonedTime summer = read_time("1 July 2026, 12:05 AM", "Europe/Berlin", DateAlone::refused);
  CHECK(zoned_time_text({summer.seconds, "UTC"}) == "2026-06-30 22:05 UTC");
  CHECK(zoned_time_text(summer) == "2026-07-01 00:05 CEST");
}

TEST_CASE("a time that could mean two things is refused") {
  for (const char* text : {"3/2/2026 23:59", "2026-02-30 10:00", "2026-03-02 24:30",
                           "2026-03-02 23:59 EST", "2026-03-02", "2026-03-02 23:59 Europe/Nowhere",
                           "", ":", "3/14/26 10:00", "soon", "99999999999:1"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(read_time(text, "UTC", DateAlone::refused), Error);
  }
  CHECK_THROWS_WITH(read_time("2026-03-02 23:59", "", DateAlone::refused),
                    doctest::Contains("needs a time zone"));
}

TEST_CASE("a length of time needs its unit") {
  CHECK(read_duration("1d 12h") == read_duration("1,5 Days"));
  CHECK(duration_text(read_duration("26 hours 1 min")) == "1 day 2 hours 1 minute");
  for (const char* text : {"2", "", "-1 day", "days", "2 fortnights", "nan days"}) {
    CHECK_THROWS_AS(read_duration(text), Error);
  }
}

TEST_CASE("a late policy charges each period begun, up to its cap, and all past its cut-off") {
  const LatePolicy daily = terms_in("due: x\nlate: {per_day: 10%, cap: 25%, cutoff: 5d}").late;
  CHECK(daily.penalty(kSecondsInADay, 15, 20) == 2);
  CHECK(daily.penalty(kSecondsInADay + 60, 15, 20) == 4);
  CHECK(daily.penalty(5 * kSecondsInADay, 15, 20) == 5);
  CHECK(daily.penalty(5 * kSecondsInADay + 60, 15, 20) == 15);
  CHECK(daily.penalty(60, 1, 20) == 1);
  CHECK(terms_in("due: x\nlate: {per_hour: 10%, of: earned}").late.penalty(3660, 15, 20) == 3);
  CHECK(terms_in("due: x\nlate: {per_hour: 0.5}").late.penalty(3660, 15, 20) == 1);
  CHECK_THROWS_WITH(terms_in("due: x\nlate: {per_day: lots}"), doctest::Contains("course.yaml:2"));
  CHECK_THROWS_WITH(terms_in("late: {per_day: 1}"), doctest::Contains("needs the assignment's"));
  CHECK_THROWS_WITH(terms_in("by_hand: {bonus: 1}"), doctest::Contains("another name"));
}

}  // namespace workbook
