#include "text/csv.hpp"

#include <doctest/doctest.h>

#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook {
namespace {

CsvTable table_of(std::string_view bytes) {
  const TemporaryFolder folder;
  write_file(folder.path() / "t.csv", bytes);
  return read_csv(
      folder.path() / "t.csv", [](const CsvFields& row) { return row.front() == "name"; }, "name");
}

}  // namespace

TEST_CASE("a table reads the same however a spreadsheet saved it") {
  for (const char* bytes : {"name,note\nZoë,\"a, \"\"b\"\"\"\n",
                            "\xEF\xBB\xBFname;note\r\nZoë;\"a, \"\"b\"\"\"\r\n;\r\n",
                            "sep=;\nMarks, May\n\nname;note\nZoë; \"a, \"\"b\"\"\"",
                            "name\tnote\rZo\xEB\ta, \"b\"\r"}) {
    CAPTURE(bytes);
    const CsvTable table = table_of(bytes);
    CHECK(table.header == CsvFields{"name", "note"});
    REQUIRE(table.rows.size() == 1);
    CHECK(table.rows[0].fields == CsvFields{"Zoë", "a, \"b\""});
  }
}

TEST_CASE("rows keep their lines, and short ones are widened") {
  const CsvTable table = table_of("name,note\na,\"two\nlines\"\n\nb\n");
  REQUIRE(table.rows.size() == 2);
  CHECK(table.rows[1].line == 5);
  CHECK(table.rows[1].fields == CsvFields{"b", ""});
}

TEST_CASE("a broken table is refused with the cause") {
  CHECK_THROWS_WITH_AS(table_of("name,note\na,\"open\nb,c\n"),
                       doctest::Contains(":2: a quote opens"), Error);
  CHECK_THROWS_WITH_AS(table_of("a,b\n"), doctest::Contains("no header row"), Error);
  CHECK_THROWS_WITH_AS(table_of("PK\3\4..."), doctest::Contains("as CSV"), Error);
}

TEST_CASE("no written field is a formula") {
  CHECK(csv_line({"=1+1", " @x", "-2+3", "+A1", "a;=b"}) == "'=1+1,' @x,'-2+3,'+A1,\"a;=b\"\n");
  CHECK(csv_line({"-", "-2.5", "", "a\"b"}) == "-,-2.5,,\"a\"\"b\"\n");
}

TEST_CASE("numbers take either decimal mark") {
  CHECK(csv_number(" 7,5 ") == 7.5);
  CHECK(csv_number("+7.50") == 7.5);
  for (const char* text : {"", "nan", "inf", "7/10", "1,000.5"}) CHECK_FALSE(csv_number(text));
}

}  // namespace workbook
