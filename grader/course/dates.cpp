#include "course/dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <optional>
#include <vector>

#include "storage/error.hpp"
#include "storage/wheel.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::string_view kDateDigits = "0123456789";

/// In English, German, French, Spanish, Italian, Portuguese and Dutch.
constexpr const char* kMonthNames[] = {
    "january jan januar jänner janvier enero gennaio janeiro januari",
    "february feb februar février febrero febbraio fevereiro februari",
    "march märz mars marzo março maart mar",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dicembre dezembro"};

std::filesystem::path zone_file(const std::string& zone) {
  for (const std::filesystem::path& file : {std::filesystem::path("/usr/share/zoneinfo/" + zone),
                                            beside_wheel("tzdata/zoneinfo/" + zone)}) {
    if (is_regular_file(file)) return file;
  }
  throw Error(
      fmt::format("there is no time zone \"{}\" here: check its spelling, install "
                  "tzdata, or give an offset such as +01:00",
                  zone));
}

/// While it lives, the C library's local time is that of `zone`.
class LocalZone {
 public:
  explicit LocalZone(const std::string& zone) {
    if (const char* before = std::getenv("TZ")) before_ = before;
    std::string value;
    if (zone == "UTC") {
      value = "UTC0";
    } else if (zone.starts_with('+') || zone.starts_with('-')) {  // POSIX counts westward.
      value = fmt::format("<{}>{}{}", replace_all(zone, ":", ""), zone[0] == '+' ? '-' : '+',
                          zone.substr(1));
    } else {
      value = ":" + zone_file(zone).string();
    }
    ::setenv("TZ", value.c_str(), 1);
    ::tzset();
  }
  LocalZone(const LocalZone&) = delete;
  LocalZone& operator=(const LocalZone&) = delete;
  ~LocalZone() {
    before_ ? ::setenv("TZ", before_->c_str(), 1) : ::unsetenv("TZ");
    ::tzset();
  }

 private:
  std::optional<std::string> before_;
};

/// The runs of digits in `text`.
std::vector<std::string> digit_runs(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter < '0' || letter > '9'; }, ' ');
  return split_words(text);
}

/// -1 for a run that is too long to be a part of a date.
int date_number(const std::string& run) { return run.size() > 4 ? -1 : std::stoi(run); }

/// From 1. The last month that is named counts, since "mar" is also a weekday.
int month_named_in(const std::string& date) {
  int found = 0;
  std::string spaced = case_folded(date);
  std::replace_if(
      spaced.begin(), spaced.end(), [](char c) { return c == ',' || c == '.' || c == '-'; }, ' ');
  for (const std::string& word : split_words(spaced)) {
    for (int month = 0; month < 12; ++month) {
      const std::vector<std::string> names = split_words(kMonthNames[month]);
      if (std::count(names.begin(), names.end(), word) > 0) found = month + 1;
    }
  }
  return found;
}

bool read_date(const std::string& date, std::tm& parts) {
  std::vector<std::string> runs = digit_runs(date);
  if (const int month = month_named_in(date); month != 0 && runs.size() == 2) {
    runs.insert(runs.begin() + 1, std::to_string(month));
  } else if (runs.size() != 3) {
    return false;
  } else if (runs[2].size() == 4 && date.find('.') == std::string::npos) {
    const int first = date_number(runs[0]), second = date_number(runs[1]);
    if (first != second && first <= 12 && second <= 12) {
      throw Error(fmt::format(
          "\"{}\" could have the day or the month first: write it as 2026-03-02, in a column that "
          "the spreadsheet keeps as text",
          trim(date)));
    }
    if (second > 12) std::swap(runs[0], runs[1]);
  }
  if (runs[0].size() != 4) std::swap(runs[0], runs[2]);
  const int year = date_number(runs[0]), month = date_number(runs[1]), day = date_number(runs[2]);
  parts.tm_year = year - 1900;
  parts.tm_mon = month - 1;
  parts.tm_mday = day;
  return year > 1970 && month <= 12 && day <= 31 && (std::chrono::year(year) / month / day).ok();
}

/// Takes a zone off the end of `text`. Empty when it has none.
std::string take_zone(std::string& text) {
  const std::size_t word = text.rfind(' ') + 1, sign = text.find_last_of("+-");
  std::string zone = text.substr(word);
  std::size_t start = word;
  if (zone == "UTC" || zone == "GMT" || text.ends_with('Z')) {
    if (text.ends_with('Z')) start = text.size() - 1;
    zone = "UTC";
  } else if (zone.find('/') == std::string::npos || zone[0] < 'A' || zone[0] > 'Z') {
    if (sign == std::string::npos || sign < text.find(':')) return "";
    std::string digits = replace_all(text.substr(sign + 1), ":", "");
    if (digits.size() % 2 == 1) digits.insert(0, "0");
    if (digits.size() == 2) digits += "00";
    if (digits.size() != 4 || digits.find_first_not_of(kDateDigits) != std::string::npos ||
        digits > "1400" || digits[2] > '5') {
      return "";
    }
    zone = text[sign] + digits.insert(2, ":");
    start = text.substr(0, sign).ends_with("UTC") ? sign - 3 : sign;
  }
  text.resize(start);
  return zone;
}

bool read_clock(const std::string& clock, std::tm& parts) {
  const std::size_t end = std::min(clock.find_first_not_of("0123456789:."), clock.size());
  const std::vector<std::string> runs = digit_runs(clock.substr(0, end));
  const std::string half = replace_all(lower_case(trim(clock.substr(end))), ".", "");
  if (runs.size() < 2) return false;
  parts.tm_hour = date_number(runs[0]);
  parts.tm_min = date_number(runs[1]);
  parts.tm_sec = runs.size() > 2 ? date_number(runs[2]) : 0;
  if (half == "am" || half == "pm") {
    if (parts.tm_hour > 12) return false;
    parts.tm_hour = parts.tm_hour % 12 + (half == "pm" ? 12 : 0);
  } else if (!half.empty()) {
    return false;
  }
  const auto below = [](int value, int limit) { return value >= 0 && value < limit; };
  return below(parts.tm_hour, 24) && below(parts.tm_min, 60) && below(parts.tm_sec, 60);
}

}  // namespace

ZonedTime read_time(std::string_view text, const std::string& zone, DateAlone date_alone) {
  std::string rest(trim(replace_all(replace_all(text, "\u00A0", " "), "\u202F", " ")));
  ZonedTime time{.zone = take_zone(rest)};
  if (time.zone.empty()) time.zone = zone;
  std::tm parts{.tm_min = 59, .tm_hour = 23, .tm_isdst = -1};
  bool readable = date_alone == DateAlone::end_of_day;
  if (const std::size_t colon = rest.find(':'); colon != std::string::npos && colon > 0) {
    const std::size_t clock = rest.find_last_not_of(kDateDigits, colon - 1) + 1;
    readable = read_clock(rest.substr(clock), parts);
    rest.resize(clock);
  }
  if (!readable || !read_date(rest, parts)) {
    throw Error(fmt::format(
        "\"{}\" is not a time: write it as 2026-03-02 23:59, and any zone as Europe/Berlin or "
        "+01:00",
        text));
  }
  if (time.zone.empty()) {
    throw Error(
        fmt::format("\"{}\" needs a time zone after it, such as Europe/Berlin or +01:00", text));
  }
  const LocalZone local(time.zone);
  time.seconds = std::mktime(&parts);
  return time;
}

std::string zoned_time_text(const ZonedTime& time) {
  const LocalZone local(time.zone);
  const std::time_t seconds = time.seconds;
  std::tm parts{};
  char text[64];
  return {text, std::strftime(text, sizeof text, "%F %R %Z", ::localtime_r(&seconds, &parts))};
}

bool looks_like_date(std::string_view text) {
  const std::vector<std::string> runs = digit_runs(std::string(text));
  return runs.size() > 1 &&
         std::any_of(runs.begin(), runs.end(), [](const auto& run) { return run.size() == 4; });
}

std::int64_t read_duration(std::string_view text) {
  constexpr std::pair<const char*, std::int64_t> kUnits[] = {
      {"w week weeks", 7 * kSecondsInADay},
      {"d day days", kSecondsInADay},
      {"h hr hrs hour hours", kSecondsInAnHour},
      {"m min mins minute minutes", kSecondsInAMinute},
      {"s sec secs second seconds", 1}};
  const std::string lower = replace_all(lower_case(text), ",", ".");
  std::string_view rest = trim(lower);
  if (rest == "0") return 0;
  double seconds = 0;
  do {
    double count = -1;
    const char* stop = std::from_chars(rest.begin(), rest.end(), count).ptr;
    rest = trim(rest.substr(stop - rest.begin()));
    const std::string_view word = rest.substr(0, rest.find_first_of(" 0123456789"));
    const auto* unit = std::find_if(std::begin(kUnits), std::end(kUnits), [&](const auto& each) {
      const std::vector<std::string> names = split_words(each.first);
      return std::count(names.begin(), names.end(), word) > 0;
    });
    if (unit == std::end(kUnits) || !(count >= 0 && count < 1e6)) {
      throw Error(fmt::format(
          "\"{}\" is not a length of time, such as 2 days, 1 day 6 hours or 15 minutes", text));
    }
    seconds += count * unit->second;
    rest = trim(rest.substr(word.size()));
  } while (!rest.empty());
  return std::llround(seconds);
}

std::string duration_text(std::int64_t seconds) {
  std::vector<std::string> words;
  for (const auto& [name, length] : {std::pair{"day", kSecondsInADay},
                                     {"hour", kSecondsInAnHour},
                                     {"minute", kSecondsInAMinute}}) {
    const std::int64_t count = seconds / length;
    seconds %= length;
    if (count > 0) words.push_back(fmt::format("{} {}{}", count, name, count == 1 ? "" : "s"));
  }
  return words.empty() ? "under a minute" : join(words, " ");
}

}  // namespace workbook
