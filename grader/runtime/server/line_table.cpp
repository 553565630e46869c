#include "runtime/server/line_table.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <cstdlib>
#include <utility>

#include "process/running_clock.hpp"
#include "runtime/server/program_channel.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook::runtime {

void LineTable::start() {
  auto [our_end, its_end] = connected_sockets(SOCK_STREAM);
  ProcessRequest request{.arguments = {"addr2line", "--addresses", "--inlines", "-e"}};
  request.dialogue = its_end.get();
  std::filesystem::path executable = program_.executable;
  if (sandboxed_) {  // The student chose every byte of the file.
    executable = scratch_.emplace().path() / "program";
    write_file(executable, read_file(program_.executable));
    request.directory = scratch_->path();
    request.memory_limit = std::uint64_t{1} << 30;
    // It may have come with a g++ that is not the system's.
    request.confinement = Confinement{Confinement::Role::compiler, compiler_folders(find_toolkit()),
                                      scratch_->path()};
  }
  request.arguments.push_back(executable);
  addr2line_.emplace(request);
  socket_ = std::move(our_end);
}

std::optional<std::string> LineTable::read_row() {
  constexpr std::chrono::seconds kPatience{60};
  constexpr std::size_t kLongestRow = 1 << 16;
  RunningClock clock;
  while (socket_ && unread_.find('\n') == std::string::npos) {
    pollfd watched{socket_.get(), POLLIN, 0};
    char piece[4096];
    const bool ready =
        unread_.size() < kLongestRow && poll(&watched, 1, RunningClock::kTick.count()) > 0;
    if (!ready && unread_.size() < kLongestRow && clock.read() < kPatience) continue;
    const ssize_t bytes = ready ? recv(socket_.get(), piece, sizeof piece, 0) : 0;
    if (bytes > 0) {
      unread_.append(piece, bytes);
    } else {
      socket_.close();
      if (addr2line_ && addr2line_->ended(std::chrono::seconds(1)) && addr2line_->wait().killed)
        throw Error(killed_text("addr2line", addr2line_->wait().signal));
    }
  }
  if (!socket_) return std::nullopt;
  std::string row = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, row.size() + 1);
  return row;
}

// addr2line echoes each address, and then prints a "path:line" row for each inlined call. Nothing
// marks the last row, so the address is sent twice and the second echo ends the answer.
std::vector<SourceLine> LineTable::look_up(std::uint32_t address) {
  constexpr int kMostRows = 10'000;
  if (!addr2line_ && !program_.files.empty() && find_program("addr2line")) start();
  const std::string question = fmt::format("{0:#x}\n{0:#x}\n", address);
  if (socket_) send(socket_.get(), question.data(), question.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  std::vector<SourceLine> lines;
  for (int echoes = 0, rows = 0; echoes < 2 && rows < kMostRows; ++rows) {
    const std::optional<std::string> row = read_row();
    if (!row) break;
    const std::size_t colon = row->rfind(':');
    if (colon == std::string::npos) ++echoes;
    if (colon == std::string::npos || echoes == 0) continue;
    const std::string path = row->substr(0, colon);
    auto own = program_.files.find(path);
    if (own == program_.files.end()) {
      own = program_.files.find(std::filesystem::path(path).lexically_normal());
    }
    if (own == program_.files.end()) continue;
    auto line = static_cast<int>(std::strtol(row->c_str() + colon + 1, nullptr, 10));
    const auto moved = program_.moved_lines.find(own->second);
    if (moved != program_.moved_lines.end() && moved->second.contains(line))
      line = moved->second.at(line);
    if (line > 0) lines.push_back({own->second, line});
  }
  return lines;
}

std::vector<SourceLine> LineTable::lines_at(std::uint32_t address) {
  const std::lock_guard lock(mutex_);
  const auto known = lines_.find(address);
  return known != lines_.end() ? known->second : lines_[address] = look_up(address);
}

std::string LineTable::statement_at(const SourceLine& where) {
  const std::lock_guard lock(mutex_);
  const auto [file, added] = texts_.try_emplace(where.file);
  if (added && program_.texts.contains(where.file)) {
    file->second = split_lines(program_.texts.at(where.file));
  }
  const std::vector<std::string>& lines = file->second;
  const auto line = static_cast<std::size_t>(where.line);
  if (line == 0 || line > lines.size()) return "";
  const std::string& text = lines[line - 1];
  return line == lines.size() || text.find(';') != std::string::npos ? text : text + lines[line];
}

}  // namespace workbook::runtime
