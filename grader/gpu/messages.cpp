#include "gpu/messages.hpp"

#include <sys/socket.h>

#include <cerrno>

namespace workbook::gpu {
namespace {

struct Header {
  Operation operation;
  Status status;
  Values values;
  std::uint64_t payload_bytes;
};

/// Repeats `transfer(done)`, a send or a receive, until all of `bytes` have gone through.
template <typename Transfer>
bool transfer_all(std::size_t bytes, Transfer transfer) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = transfer(done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

bool send_bytes(int socket, const void* data, std::size_t bytes) {
  return transfer_all(bytes, [&](std::size_t done) {
    return ::send(socket, static_cast<const char*>(data) + done, bytes - done, MSG_NOSIGNAL);
  });
}

bool receive_bytes(int socket, void* data, std::size_t bytes) {
  return transfer_all(bytes, [&](std::size_t done) {
    return ::recv(socket, static_cast<char*>(data) + done, bytes - done, MSG_WAITALL);
  });
}

}  // namespace

bool send_message(int socket, Operation operation, Status status, const Values& values,
                  std::string_view payload) {
  const Header header{operation, status, values, payload.size()};
  return send_bytes(socket, &header, sizeof header) &&
         send_bytes(socket, payload.data(), payload.size());
}

std::optional<Message> receive_message(int socket) {
  Header header{};
  if (!receive_bytes(socket, &header, sizeof header)) return std::nullopt;
  Message message{header.operation, header.status, header.values,
                  std::string(header.payload_bytes, '\0')};
  if (!receive_bytes(socket, message.payload.data(), message.payload.size())) return std::nullopt;
  return message;
}

}  // namespace workbook::gpu
