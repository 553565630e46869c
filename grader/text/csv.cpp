#include "text/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::size_t kLargestCsv = std::size_t{16} << 20;

class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// The next row that holds anything.
  std::optional<CsvRow> next_row() {
    while (!rest_.empty()) {
      CsvRow row{.line = line_};
      do {
        row.fields.push_back(take_field());
      } while (take(separator_));
      if (take('\n')) ++line_;
      if (!trim(join(row.fields, "")).empty()) return row;
    }
    return std::nullopt;
  }

  /// Where a quote opened that the text never closed.
  std::optional<int> open_quote_line() const { return open_quote_line_; }

 private:
  bool take(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string take_field() {
    std::string field;
    const std::size_t first = rest_.find_first_not_of(' ');
    if (first != std::string_view::npos && rest_[first] == '"') {
      rest_.remove_prefix(first + 1);
      field = take_quoted();
    }
    const std::size_t length =
        std::min(rest_.find_first_of(std::string{separator_, '\n'}), rest_.size());
    field += rest_.substr(0, length);
    rest_.remove_prefix(length);
    return field;
  }

  std::string take_quoted() {
    std::string field;
    const int opened = line_;
    while (!rest_.empty()) {
      const char letter = rest_.front();
      rest_.remove_prefix(1);
      if (letter == '"' && !take('"')) return field;
      if (letter == '\n') ++line_;
      field += letter;
    }
    open_quote_line_ = opened;
    return field;
  }

  std::string_view rest_;
  char separator_;
  int line_ = 1;
  std::optional<int> open_quote_line_;
};

/// The separator under which a header comes soonest, with that header's line.
std::optional<std::pair<char, int>> find_csv_header(
    std::string_view text, const std::function<bool(const CsvFields&)>& is_header) {
  std::optional<std::pair<char, int>> best;
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvReader reader(text, separator);
    std::optional<CsvRow> row = reader.next_row();
    while (row && !is_header(row->fields)) row = reader.next_row();
    if (row && (!best || row->line < best->second)) best = {separator, row->line};
  }
  return best;
}

bool is_formula(std::string_view field) {
  const std::string_view text = trim(field);
  if (text.size() < 2 || csv_number(text)) return false;
  return std::string_view("=+-@").find(text.front()) != std::string_view::npos;
}

}  // namespace

CsvTable read_csv(const std::filesystem::path& path,
                  const std::function<bool(const CsvFields&)>& is_header,
                  std::string_view expected) {
  const std::string bytes = read_file(path, kLargestCsv);
  const std::string text = decode_text(bytes);
  if (bytes.starts_with("PK\3\4") || text.find('\0') != std::string::npos) {
    throw Error(fmt::format("{} is not text: save it from the spreadsheet as CSV", path.string()));
  }
  if (trim(text).empty()) return {};
  const auto header = find_csv_header(text, is_header);
  if (!header) throw Error(fmt::format("{} has no header row with {}", path.string(), expected));

  CsvTable table{.separator = header->first};
  CsvReader reader(text, table.separator);
  while (std::optional<CsvRow> row = reader.next_row()) {
    if (row->line == header->second) table.header = row->fields;
    if (row->line <= header->second) continue;
    row->fields.resize(std::max(row->fields.size(), table.header.size()));
    table.rows.push_back(std::move(*row));
  }
  if (const auto line = reader.open_quote_line()) {
    throw Error(fmt::format("{}:{}: a quote opens here and never closes", path.string(), *line));
  }
  return table;
}

std::string csv_line(const CsvFields& fields, std::optional<std::size_t> verbatim) {
  CsvFields written;
  for (const std::string& field : fields) {
    std::string text = terminal_safe(field);
    if (is_formula(text) && written.size() != verbatim) text.insert(0, "'");
    // Also for semicolons and tabs, at which some spreadsheets would start another field.
    if (text.find_first_of("\",;\t\n") != std::string::npos) {
      text = '"' + replace_all(text, "\"", "\"\"") + '"';
    }
    written.push_back(std::move(text));
  }
  return join(written, ",") + "\n";
}

std::optional<double> csv_number(std::string_view field) {
  std::string text = replace_all(trim(field), ",", ".");
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  double value = 0;
  const auto [stop, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc{} || stop != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

}  // namespace workbook
