// The grader's end of the protocol: it gathers commands for the program, and sends them in batches.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/protocol.hpp"

namespace workbook::runtime {

/// Carries messages to the program and back.
class Channel {
 public:
  virtual ~Channel() = default;

  /// Nothing once the program has ended, or has run out of time.
  virtual std::optional<Request> receive() = 0;
  virtual void send(const Reply& reply) = 0;
  /// Time between these two does not count against the host code's limit.
  virtual void pause_clock() = 0;
  virtual void resume_clock() = 0;
};

/// Thrown when the program dies during a batch. `request` is its final message, if it sent one.
struct Interruption {
  std::optional<Request> request;
};

class ProgramLink {
 public:
  /// Each is called piece by piece, with the piece's offset in the whole range.
  using Sink = std::function<void(std::uint64_t, std::span<const std::byte>)>;
  using Source = std::function<void(std::uint64_t, std::span<std::byte>)>;

  ProgramLink(Channel& channel, Window& window) : channel_(channel), window_(window) {}

  /// Told of each range of the program's memory, before the command that touches it.
  std::function<void(Address, std::uint64_t)> before_access = [](Address, std::uint64_t) {};

  /// `sink` has had every piece by the end of the next `flush`.
  void fetch(Address from, std::uint64_t bytes, const Sink& sink);
  void fetch_into(std::span<std::byte> to, Address from);
  std::string fetch_text(Address from);
  void store(Address to, std::uint64_t bytes, const Source& source);
  void store_from(Address to, std::span<const std::byte> from);
  void move(Address to, Address from, std::uint64_t bytes);
  void print(int descriptor, std::string_view text);
  /// For a command that carries no data.
  void add(const Command& command);

  /// Has the commands so far carried out. False if one failed. Throws Interruption.
  bool flush();
  /// Ends the call, with the commands that remain.
  void finish(Reply reply);
  /// Forgets the commands that were not sent.
  void discard();

 private:
  struct Awaited {
    Sink sink;
    std::uint64_t offset;
    std::span<const std::byte> data;
  };

  std::span<std::byte> add_with_data(Command command);

  Channel& channel_;
  Window& window_;  ///< Commands are never read back from it.
  std::uint32_t commands_ = 0;
  std::size_t used_bytes_ = 0;
  std::vector<Awaited> awaited_;
};

}  // namespace workbook::runtime
