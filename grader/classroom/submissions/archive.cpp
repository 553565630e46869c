#include "classroom/submissions/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <sys/random.h>

#include <clocale>
#include <cstdlib>
#include <memory>

#include "storage/error.hpp"
#include "text/strings.hpp"

/// libarchive, as built for glibc 2.36, would take this from there, and not run on 2.35.
extern "C" void arc4random_buf(void* buffer, std::size_t size) noexcept {
  if (::getrandom(buffer, size, 0) != static_cast<ssize_t>(size)) std::abort();
}

namespace workbook::classroom {
namespace {

/// libarchive gives names in the locale's encoding, and none at all if that lacks their letters.
class Utf8Locale {
 public:
  Utf8Locale() : utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(utf8_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }

 private:
  locale_t utf8_, before_;
};

TreePath parts_of(const char* name) {
  TreePath parts = split(replace_all(name == nullptr ? "?" : name, "\\", "/"), '/');
  std::erase_if(parts, [](const std::string& p) { return p.empty() || p == "." || p == ".."; });
  return parts;
}

TreeEntry::Kind kind_of(archive_entry* header) {
  if (archive_entry_filetype(header) == AE_IFDIR) return TreeEntry::Kind::folder;
  const bool plain =
      archive_entry_filetype(header) == AE_IFREG && archive_entry_hardlink(header) == nullptr;
  return plain ? TreeEntry::Kind::file : TreeEntry::Kind::link_or_device;
}

class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes) : ArchiveReader() {
    check(archive_read_open_memory(get(), bytes.data(), bytes.size()));
  }
  explicit ArchiveReader(const std::filesystem::path& file) : ArchiveReader() {
    check(archive_read_open_filename(get(), file.c_str(), 1 << 16));
  }

  void visit_all(const TreeVisitor& visit) {
    archive_entry* header = nullptr;
    for (int status = 0; (status = archive_read_next_header(get(), &header)) != ARCHIVE_EOF;) {
      check(status);
      const bool is_zip = (archive_format(get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
      const TreeEntry entry{
          .path = parts_of(archive_entry_pathname(header)),
          .kind = kind_of(header),
          .cost_to_pass = is_zip ? 0 : static_cast<std::uint64_t>(archive_entry_size(header)),
          .read = [this](std::size_t limit) { return read_entry(limit); }};
      if (!entry.path.empty()) visit(entry);
    }
  }

 private:
  ArchiveReader() : archive_(archive_read_new(), archive_read_free) {
    // A zip is read only through its index. Read as a stream, a download that was cut short would
    // seem whole.
    archive_read_support_format_zip_seekable(get());
    archive_read_support_format_tar(get());
    archive_read_support_format_7zip(get());
    archive_read_support_filter_gzip(get());
    archive_read_support_filter_xz(get());
    archive_read_support_filter_bzip2(get());
  }

  archive* get() const { return archive_.get(); }

  void check(std::int64_t status) const {
    if (status >= ARCHIVE_OK || status == ARCHIVE_WARN) return;
    fail();
  }

  [[noreturn]] void fail() const {
    const char* reason = archive_error_string(get());
    throw Error(fmt::format("it is damaged, encrypted or no zip, tar or 7z ({})",
                            trim(reason == nullptr ? "unknown cause" : reason)));
  }

  std::string read_entry(std::size_t limit) const {
    std::string content;
    char chunk[1 << 16];
    while (true) {
      const la_ssize_t count = archive_read_data(get(), chunk, sizeof chunk);
      if (count < 0) fail();
      if (count == 0) return content;
      if (content.size() + count > limit) throw Error(too_large(limit));
      content.append(chunk, count);
    }
  }

  Utf8Locale locale_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

la_ssize_t append_to_string(archive* /*writer*/, void* string, const void* bytes,
                            std::size_t size) {
  static_cast<std::string*>(string)->append(static_cast<const char*>(bytes), size);
  return static_cast<la_ssize_t>(size);
}

}  // namespace

std::size_t archive_suffix_length(std::string_view name) {
  const std::string lower = lower_case(name);
  for (const std::string_view suffix :
       {".zip", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".7z", ".rar"}) {
    if (lower.ends_with(suffix)) return suffix.size();
  }
  return 0;
}

void visit_archive_bytes(std::string_view bytes, const TreeVisitor& visit) {
  ArchiveReader(bytes).visit_all(visit);
}

void visit_archive_file(const std::filesystem::path& file, const TreeVisitor& visit) {
  ArchiveReader(file).visit_all(visit);
}

std::string zip_of(const std::vector<PackedFile>& files) {
  const Utf8Locale locale;
  std::string zip;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](std::int64_t status) {
    if (status >= ARCHIVE_OK || status == ARCHIVE_WARN) return;
    throw Error(fmt::format("cannot make a zip: {}", archive_error_string(writer.get())));
  };
  check(archive_write_set_format_zip(writer.get()));
  check(archive_write_set_bytes_in_last_block(writer.get(), 1));
  check(archive_write_open(writer.get(), &zip, nullptr, append_to_string, nullptr));
  for (const PackedFile& file : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(),
                                                                          archive_entry_free);
    archive_entry_set_pathname(header.get(), file.path.c_str());
    archive_entry_set_mode(header.get(), AE_IFREG | file.mode);
    archive_entry_set_size(header.get(), static_cast<la_int64_t>(file.content.size()));
    check(archive_write_header(writer.get(), header.get()));
    check(archive_write_data(writer.get(), file.content.data(), file.content.size()));
  }
  check(archive_write_close(writer.get()));
  return zip;
}

}  // namespace workbook::classroom
