// The socket to a process that the grader did not start, and so neither times nor ends.
#pragma once

#include <optional>
#include <utility>

#include "runtime/server/program_link.hpp"
#include "storage/descriptor.hpp"

namespace workbook::extension {

class SocketChannel final : public runtime::Channel {
 public:
  explicit SocketChannel(Descriptor socket) : socket_(std::move(socket)) {}

  /// Throws Error.
  void send_descriptor(int descriptor);

  std::optional<runtime::Request> receive() override;
  void send(const runtime::Reply& reply) override;
  void pause_clock() override {}
  void resume_clock() override {}

 private:
  Descriptor socket_;
};

}  // namespace workbook::extension
