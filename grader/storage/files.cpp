#include "storage/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cerrno>
#include <cstdint>
#include <cstring>

#include "storage/descriptor.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

[[noreturn]] void cannot(std::string_view action, const std::filesystem::path& path,
                         std::string_view reason) {
  throw Error(fmt::format("cannot {} {}: {}", action, path.string(), reason));
}

bool write_all(int fd, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(fd, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(written);
  }
  return true;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  // Non-blocking, so that a named pipe is refused instead of waited for.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) cannot("read", path, std::strerror(errno));
  if (S_ISDIR(status.st_mode)) cannot("read", path, "it is a folder");
  if (!S_ISREG(status.st_mode)) cannot("read", path, "it is not a regular file");

  std::string content;
  char chunk[1 << 16];
  while (true) {
    if (std::max<std::size_t>(status.st_size, content.size()) > limit) {
      cannot("read", path, fmt::format("it is larger than the limit of {} bytes", limit));
    }
    const ssize_t count = ::read(file.get(), chunk, sizeof chunk);
    if (count == 0) return content;
    if (count < 0 && errno != EINTR) cannot("read", path, std::strerror(errno));
    if (count > 0) content.append(chunk, count);
  }
}

void write_file(const std::filesystem::path& path, std::string_view content, int mode) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {  // Such as /dev/stdout: it must not be replaced.
    const Descriptor stream(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!stream || !write_all(stream.get(), content)) cannot("write", path, std::strerror(errno));
    return;
  }
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::string draft = (path.parent_path() / ".draft-XXXXXX").string();
  const Descriptor file(::mkostemp(draft.data(), O_CLOEXEC));
  if (!file) cannot("write", path, std::strerror(errno));
  if (!write_all(file.get(), content) || ::fchmod(file.get(), mode) != 0 ||
      ::rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    ::unlink(draft.c_str());
    cannot("write", path, std::strerror(cause));
  }
}

bool update_file(const std::filesystem::path& path, std::string_view content, int mode) {
  std::error_code ignored;
  if (file_size(path, ignored) == content.size() && read_file(path) == content) return false;
  write_file(path, content, mode);
  return true;
}

bool is_disk_full(const std::filesystem::path& folder) {
  constexpr std::uint64_t kLeastFreeBytes = std::uint64_t{16} << 20, kLeastFreeFiles = 32;
  struct statvfs disk {};
  if (::statvfs(folder.c_str(), &disk) != 0) return false;
  // Some file systems keep no count, and give a total of 0.
  return (disk.f_blocks != 0 && disk.f_bavail * disk.f_frsize < kLeastFreeBytes) ||
         (disk.f_files != 0 && disk.f_favail < kLeastFreeFiles);
}

std::string shown_path(const std::filesystem::path& path) {
  const auto from_here = path.lexically_relative(std::filesystem::current_path());
  return from_here.empty() || *from_here.begin() == ".." ? path.string() : from_here.string();
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::error_code ignored;
  std::filesystem::create_directories(parent, ignored);
  std::string name = (parent / "workbook-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) cannot("make a folder in", parent, std::strerror(errno));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace workbook
