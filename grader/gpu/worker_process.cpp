#include "gpu/worker_process.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>

#include "storage/installation.hpp"

namespace workbook::gpu {
namespace {

std::string why_unavailable(const Message& reply) {
  switch (reply.status) {
    case Status::no_driver:
    case Status::stub_driver:
      return "no GPU: NVIDIA's driver (libcuda.so.1) is not installed. Install it if this machine "
             "has an NVIDIA card (under WSL, in Windows); the simulator needs none";
    case Status::no_device:
      return "no GPU: NVIDIA's driver sees no card. Check nvidia-smi and CUDA_VISIBLE_DEVICES; the "
             "simulator needs no card";
    default:
      return fmt::format(
          "the GPU cannot be used: {}. Check it with nvidia-smi, and update NVIDIA's driver; the "
          "simulator needs no GPU",
          reply.payload);
  }
}

bool answers_within(int socket, std::chrono::milliseconds limit) {
  pollfd waiting{socket, POLLIN, 0};
  int ready = 0;
  do {
    ready = ::poll(&waiting, 1, static_cast<int>(limit.count()));
  } while (ready < 0 && errno == EINTR);
  return ready != 0;
}

}  // namespace

WorkerProcess::WorkerProcess() {
  const std::filesystem::path program = library_dir() / "gpu-worker";
  if (!std::filesystem::exists(program)) {
    throw Unavailable(
        fmt::format("the GPU cannot be used: {} is missing. Build or install the "
                    "grader again",
                    program.string()));
  }
  int ends[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw Error(fmt::format("cannot start the GPU worker: {}", std::strerror(errno)));
  }
  socket_ = Descriptor(ends[0]);
  Descriptor theirs(ends[1]);
  child_.emplace(ProcessRequest{.arguments = {program.string()}, .descriptors = {theirs.get()}});
  theirs.close();

  const Message reply = attempt(Operation::open);
  if (reply.status != Status::success) throw Unavailable(why_unavailable(reply));
  card_ = {reply.payload,
           static_cast<int>(reply.values[0]),
           static_cast<int>(reply.values[1]),
           reply.values[2],
           reply.values[3] != 0,
           reply.values[4] != 0};
}

Message WorkerProcess::attempt(Operation operation, const Values& values, std::string_view payload,
                               std::chrono::milliseconds limit) {
  if (ended()) return {.status = Status::worker_lost, .payload = "its worker has ended"};
  if (send_message(socket_.get(), operation, Status::success, values, payload)) {
    if (!answers_within(socket_.get(), limit)) {
      end();
      return {.status = Status::launch_timeout, .payload = "the driver does not answer"};
    }
    if (auto reply = receive_message(socket_.get())) return std::move(*reply);
  }
  socket_.close();  // Else a worker that has half a message would wait for the rest.
  const ProcessResult last = child_->wait();
  end();
  return {.status = Status::worker_lost,
          .payload = fmt::format("its worker ended with status {}{}{}", last.exit_status,
                                 last.errors.empty() ? "" : ": ", last.errors)};
}

Message WorkerProcess::ask(Operation operation, const Values& values, std::string_view payload) {
  if (ended()) return {};
  Message reply = attempt(operation, values, payload);
  expect_success(reply);
  return reply;
}

void WorkerProcess::end() { child_.reset(); }

std::unique_ptr<WorkerProcess> WorkerPool::take() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<WorkerProcess>();
  std::unique_ptr<WorkerProcess> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

void WorkerPool::give_back(std::unique_ptr<WorkerProcess> worker) {
  if (worker->attempt(Operation::reset).status != Status::success) return;
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(worker));
}

void expect_success(const Message& reply) {
  if (reply.status != Status::success) throw Error("the GPU failed: " + reply.payload);
}

}  // namespace workbook::gpu
