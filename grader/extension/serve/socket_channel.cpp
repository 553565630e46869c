#include "extension/serve/socket_channel.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "storage/error.hpp"

namespace workbook::extension {

void SocketChannel::send_descriptor(int descriptor) {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {};
  msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_len = CMSG_LEN(sizeof descriptor);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  if (sendmsg(socket_.get(), &message, MSG_NOSIGNAL) < 0)
    throw Error(std::string("cannot reach the interpreter: ") + std::strerror(errno));
}

std::optional<runtime::Request> SocketChannel::receive() {
  runtime::Request request{};
  ssize_t bytes = 0;
  do {
    bytes = recv(socket_.get(), &request, sizeof request, MSG_TRUNC);
  } while (bytes < 0 && errno == EINTR);
  if (bytes != sizeof request) return std::nullopt;
  return request;
}

void SocketChannel::send(const runtime::Reply& reply) {
  ::send(socket_.get(), &reply, sizeof reply, MSG_NOSIGNAL);
}

}  // namespace workbook::extension
