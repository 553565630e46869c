#include "runtime/server/program_channel.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>
#include <utility>

#include "storage/error.hpp"

namespace workbook::runtime {
namespace {

constexpr std::chrono::seconds kTimeToAnswer{1};

std::chrono::nanoseconds time_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::chrono::nanoseconds our_time() { return time_on(CLOCK_THREAD_CPUTIME_ID); }

}  // namespace

std::pair<Descriptor, Descriptor> connected_sockets(int type) {
  int ends[2] = {};
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0) {
    throw Error(fmt::format("cannot make a socket: {}", std::strerror(errno)));
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

ProgramChannel::ProgramChannel(Descriptor socket, Child& child, TimeLimits limits)
    : socket_(std::move(socket)),
      child_(child),
      limits_(limits),
      clock_(limits.elapsed ? child.pid() : 0),
      our_time_at_start_(our_time()) {}

std::chrono::nanoseconds ProgramChannel::processor_time() const {
  clockid_t its_clock{};
  if (clock_getcpuclockid(child_.pid(), &its_clock) != 0) return {};
  return time_on(its_clock) + our_time() - our_time_at_start_;
}

bool ProgramChannel::is_past_limits(RunningClock::Duration elapsed) const {
  if (limits_.monitor != nullptr && limits_.monitor->wants_stop()) return true;
  if (limits_.elapsed && elapsed >= *limits_.elapsed) return true;
  return limits_.processor && elapsed >= *limits_.processor &&
         processor_time() >= *limits_.processor;
}

bool ProgramChannel::may_go_on() {
  const RunningClock::Duration elapsed = clock_.read();
  if (clock_.is_stalled()) throw Error("the program was stopped, and never continued");
  if (answer_deadline_) return elapsed < *answer_deadline_;
  if (is_past_limits(elapsed) && !child_.ended()) {
    answer_deadline_ = elapsed + kTimeToAnswer;
    kill(child_.pid(), kTimeIsUpSignal);
  }
  return true;
}

std::optional<Request> ProgramChannel::receive() {
  while (may_go_on()) {
    pollfd watched[] = {{socket_.get(), POLLIN, 0}, {child_.ended_descriptor(), POLLIN, 0}};
    if (poll(watched, std::size(watched), RunningClock::kTick.count()) <= 0) {
      if (limits_.monitor != nullptr) limits_.monitor->host_code_goes_on(processor_time());
      continue;
    }
    if (watched[0].revents == 0) return std::nullopt;
    Request request{};
    const ssize_t bytes = recv(socket_.get(), &request, sizeof request, MSG_DONTWAIT | MSG_TRUNC);
    if (bytes == sizeof request) return request;
    if (bytes > 0) return Request{.call = static_cast<Call>(UINT32_MAX)};
    // The program may close its end and go on.
    if (bytes == 0 || (errno != EINTR && errno != EAGAIN)) socket_.close();
  }
  return std::nullopt;
}

void ProgramChannel::send(const Reply& reply) {
  // It fails only for a program that has ended or does not listen, which `receive` deals with.
  ::send(socket_.get(), &reply, sizeof reply, MSG_DONTWAIT | MSG_NOSIGNAL);
}

void ProgramChannel::pause_clock() {
  clock_.read();
  our_time_at_pause_ = our_time();
}

void ProgramChannel::resume_clock() {
  clock_.skip();
  our_time_at_start_ += our_time() - our_time_at_pause_;
}

}  // namespace workbook::runtime
