// Tables in CSV: read as spreadsheets save them, and written so that none holds a formula.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace workbook {

using CsvFields = std::vector<std::string>;

struct CsvRow {
  int line = 0;
  CsvFields fields;
};

struct CsvTable {
  char separator = ',';
  CsvFields header;
  std::vector<CsvRow> rows;  ///< Those below the header that hold anything; none is narrower.
};

/// Takes any encoding, commas, semicolons, tabs or bars, and titles above the header, which is the
/// first row that `is_header` accepts. Throws Error; `expected` then says what a header holds.
/// A file with nothing in it gives an empty table.
CsvTable read_csv(const std::filesystem::path& path,
                  const std::function<bool(const CsvFields&)>& is_header,
                  std::string_view expected);

/// One line. A field that a spreadsheet would run as a formula gains a leading apostrophe, but
/// for the one at `verbatim`, which a platform is to store again as it gave it.
std::string csv_line(const CsvFields& fields, std::optional<std::size_t> verbatim = std::nullopt);

/// A finite number, with a point or a comma before its decimals.
std::optional<double> csv_number(std::string_view field);

}  // namespace workbook
