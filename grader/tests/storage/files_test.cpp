#include "storage/files.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include "storage/error.hpp"
#include "storage/hash.hpp"

namespace workbook {

TEST_CASE("a written file reads back, and no draft is left") {
  const TemporaryFolder folder;
  const auto path = folder.path() / "new folder/file";
  write_file(path, "first");
  write_file(path, std::string("a\0b", 3));
  CHECK(read_file(path) == std::string("a\0b", 3));
  CHECK(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}) == 1);
}

TEST_CASE("what is not a small regular file is refused") {
  const TemporaryFolder folder;
  write_file(folder.path() / "large", "12345");
  REQUIRE(::mkfifo((folder.path() / "pipe").c_str(), 0600) == 0);
  CHECK(read_file(folder.path() / "large", 5) == "12345");
  CHECK_THROWS_AS(read_file(folder.path() / "large", 4), Error);
  CHECK_THROWS_AS(read_file(folder.path() / "pipe"), Error);
  CHECK_THROWS_AS(read_file(folder.path() / "missing"), Error);
  CHECK_THROWS_AS(read_file(folder.path()), Error);
}

TEST_CASE("the hash is SHA-256") {
  CHECK(sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace workbook
