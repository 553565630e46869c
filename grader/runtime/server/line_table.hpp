// Turns code addresses in a compiled program into lines of the student's own files.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "process/child.hpp"
#include "storage/descriptor.hpp"
#include "storage/files.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::runtime {

/// One addr2line, started by the first look-up, answers them all. Safe on many threads, so the
/// runs of one program can share a table.
class LineTable {
 public:
  /// `program` must outlive it.
  LineTable(const Compiled& program, bool sandboxed) : program_(program), sandboxed_(sandboxed) {}

  /// Innermost first, through inlined calls. Empty for code that is not the student's.
  std::vector<SourceLine> lines_at(std::uint32_t address);
  /// The text of that line, and of the next if the statement runs on.
  std::string statement_at(const SourceLine& where);

 private:
  void start();
  std::optional<std::string> read_row();
  std::vector<SourceLine> look_up(std::uint32_t address);

  const Compiled& program_;
  bool sandboxed_;
  std::mutex mutex_;
  std::optional<TemporaryFolder> scratch_;
  std::optional<Child> addr2line_;
  Descriptor socket_;
  std::string unread_;
  std::map<std::uint32_t, std::vector<SourceLine>> lines_;
  std::map<std::string, std::vector<std::string>> texts_;
};

}  // namespace workbook::runtime
