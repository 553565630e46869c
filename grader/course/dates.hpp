// Times and lengths of time, as instructors type them and as Moodle writes them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace workbook {

constexpr std::int64_t kSecondsInAMinute = 60, kSecondsInAnHour = 3600, kSecondsInADay = 86400;

struct ZonedTime {
  std::int64_t seconds = 0;  ///< Since 1970.
  std::string zone;          ///< "Europe/Berlin", "UTC" or "+01:00".
};

/// What a date without a time of day means.
enum class DateAlone { refused, end_of_day };

/// Reads "2026-03-02 23:59 Europe/Berlin", ISO 8601, or "Monday, 2 March 2026, 11:59 PM". A text
/// that names no zone is in `zone`. Throws Error. It sets TZ, so no other thread may run.
ZonedTime read_time(std::string_view text, const std::string& zone, DateAlone date_alone);
/// As in "2026-03-02 23:59 CET".
std::string zoned_time_text(const ZonedTime& time);

/// Whether it holds a year, and so is meant as a time, not a length of time.
bool looks_like_date(std::string_view text);

/// Seconds, from "2 days", "1d 12h", "15 minutes" or "0". Throws Error.
std::int64_t read_duration(std::string_view text);
/// As in "1 day 2 hours 5 minutes".
std::string duration_text(std::int64_t seconds);

}  // namespace workbook
