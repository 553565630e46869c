#include "runtime/server/program_link.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace workbook::runtime {
namespace {

constexpr std::uint64_t kLongestText = 64 << 10;

template <typename Function>
void for_each_piece(std::uint64_t bytes, const Function& function) {
  for (std::uint64_t done = 0; done < bytes;) {
    const std::uint64_t piece = std::min<std::uint64_t>(bytes - done, Window::kDataBytes);
    function(done, piece);
    done += piece;
  }
}

}  // namespace

void ProgramLink::add(const Command& command) {
  if (commands_ == Window::kCommands) flush();
  window_.commands[commands_++] = command;
}

std::span<std::byte> ProgramLink::add_with_data(Command command) {
  if (commands_ == Window::kCommands || used_bytes_ + command.bytes > Window::kDataBytes) flush();
  command.offset = used_bytes_;
  used_bytes_ += command.bytes;
  add(command);
  return std::span(window_.data).subspan(command.offset, command.bytes);
}

void ProgramLink::fetch(Address from, std::uint64_t bytes, const Sink& sink) {
  before_access(from, bytes);
  for_each_piece(bytes, [&](std::uint64_t offset, std::uint64_t piece) {
    const auto data = add_with_data({Action::fetch, 0, from + offset, piece});
    awaited_.push_back({sink, offset, data});
  });
}

void ProgramLink::fetch_into(std::span<std::byte> to, Address from) {
  fetch(from, to.size(), [to](std::uint64_t offset, std::span<const std::byte> piece) {
    std::memcpy(to.data() + offset, piece.data(), piece.size());
  });
}

std::string ProgramLink::fetch_text(Address from) {
  const auto data = add_with_data({Action::fetch_text, 0, from, kLongestText});
  flush();
  const auto* text = reinterpret_cast<const char*>(data.data());
  return {text, strnlen(text, data.size())};
}

void ProgramLink::store(Address to, std::uint64_t bytes, const Source& source) {
  before_access(to, bytes);
  for_each_piece(bytes, [&](std::uint64_t offset, std::uint64_t piece) {
    source(offset, add_with_data({Action::store, 0, to + offset, piece}));
  });
}

void ProgramLink::store_from(Address to, std::span<const std::byte> from) {
  store(to, from.size(), [from](std::uint64_t offset, std::span<std::byte> piece) {
    std::memcpy(piece.data(), from.data() + offset, piece.size());
  });
}

void ProgramLink::move(Address to, Address from, std::uint64_t bytes) {
  before_access(to, bytes);
  before_access(from, bytes);
  add({Action::move, 0, to, bytes, from});
}

void ProgramLink::print(int descriptor, std::string_view text) {
  for_each_piece(text.size(), [&](std::uint64_t offset, std::uint64_t piece) {
    const auto data =
        add_with_data({Action::print, static_cast<std::uint32_t>(descriptor), 0, piece});
    std::memcpy(data.data(), text.data() + offset, piece);
  });
}

bool ProgramLink::flush() {
  if (commands_ == 0) return true;
  channel_.send({.commands = commands_});
  const std::vector<Awaited> awaited = std::exchange(awaited_, {});
  discard();
  const std::optional<Request> answer = channel_.receive();
  if (!answer || answer->call != Call::proceed) throw Interruption{answer};
  for (const Awaited& piece : awaited) piece.sink(piece.offset, piece.data);
  return answer->arguments[0] != 0;
}

void ProgramLink::finish(Reply reply) {
  reply.commands = commands_;
  reply.last = 1;
  discard();
  channel_.send(reply);
}

void ProgramLink::discard() {
  commands_ = 0;
  used_bytes_ = 0;
  awaited_.clear();
}

}  // namespace workbook::runtime
