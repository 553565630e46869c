#include "process/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>

#include "process/running_clock.hpp"
#include "process/spawn.hpp"
#include "storage/descriptor.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

/// A file in memory, so that a child which never reads cannot block us.
Descriptor input_holding(std::string_view content) {
  Descriptor file(::memfd_create("input", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file || ::pwrite(file.get(), content.data(), content.size(), 0) != std::ssize(content)) {
    throw Error("there is no room for a child process's input");
  }
  ::fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL);
  return file;
}

}  // namespace

class Child::Watcher {
 public:
  explicit Watcher(const ProcessRequest& request)
      : output_limit_(request.output_limit), time_limit_(request.time_limit) {
    start(request);
    // Host code is watched closely, since it could fill a disk in a moment.
    const bool is_host_code =
        request.confinement && request.confinement->role == Confinement::Role::host_code;
    clock_ = RunningClock(time_limit_ ? pid() : 0,
                          is_host_code ? RunningClock::kTick : RunningClock::kSlowTick);
    try {
      reaper_ = std::thread([this] { await_exit(); });
      collector_ = std::thread([this] { collect(); });
    } catch (const std::system_error& error) {
      kill();
      reap();
      throw Error(std::string("cannot start a thread: ") + error.what());
    }
  }

  ~Watcher() {
    kill();
    wait();
  }

  pid_t pid() const { return spawned_.pid; }
  int ended_descriptor() const { return ended_.read.get(); }

  void kill() {
    const std::lock_guard lock(mutex_);
    we_killed_ = true;
    if (!reaped_) ::kill(spawned_.kill_target, SIGKILL);
  }

  const ProcessResult& wait() {
    if (collector_.joinable()) collector_.join();
    return result_;
  }

 private:
  void start(const ProcessRequest& request) {
    if (request.inherit_streams) {
      spawned_ = spawn(request, {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO});
      return;
    }
    const Descriptor input = input_holding(request.input);
    Pipe output = make_pipe(), errors = make_pipe();
    const Descriptor& error_end = request.merge_streams ? output.write : errors.write;
    const bool talks = request.dialogue >= 0;
    spawned_ = spawn(request, {talks ? request.dialogue : input.get(),
                               talks ? request.dialogue : output.write.get(), error_end.get()});
    streams_ = {std::move(output.read), std::move(errors.read)};
    for (const Descriptor& stream : streams_) ::fcntl(stream.get(), F_SETFL, O_NONBLOCK);
  }

  /// Leaves it unreaped, so that its id cannot be given to another while we may still kill it.
  void await_exit() {
    siginfo_t info{};
    while (::waitid(P_PID, pid(), &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    exited_.write.close();
  }

  void collect() {
    while (true) {
      pollfd waits[] = {{exited_.read.get(), POLLIN, 0},
                        {streams_[0].get(), POLLIN, 0},
                        {streams_[1].get(), POLLIN, 0}};
      const bool limited = time_limit_ || spawned_.jail;
      ::poll(waits, std::size(waits), limited ? clock_.tick_milliseconds() : -1);
      if (waits[0].revents != 0) break;
      enforce_limits();
      read_streams();
    }
    reap();
    // A pipe holds at most 16 such pieces, and a process that left the group could write forever.
    for (int piece = 0; piece < 32 && read_streams(); ++piece) {
    }
    ended_.write.close();
  }

  void enforce_limits() {
    const RunningClock::Duration now = clock_.read();
    if (time_limit_ && now >= *time_limit_) {
      result_.timed_out = true;
      kill();
    } else if (clock_.is_stalled()) {
      result_.killed = true;
      kill();
    }
    if (!spawned_.jail || now < next_inspection_) return;
    result_.filled_scratch |= spawned_.jail->has_filled_scratch();
    if (result_.filled_scratch || Jail::has_too_many_threads(pid())) kill();
    next_inspection_ = now + std::chrono::milliseconds(clock_.tick_milliseconds());
  }

  /// Whether there was anything to read.
  bool read_streams() {
    const bool output = read_stream(streams_[0], result_.output);
    return read_stream(streams_[1], result_.errors) || output;
  }

  bool read_stream(Descriptor& stream, std::string& text) {
    char piece[1 << 16];
    const ssize_t count = stream ? ::read(stream.get(), piece, sizeof piece) : 0;
    if (count == 0) stream.close();
    if (count <= 0) return false;
    const std::size_t kept = std::min<std::size_t>(count, output_limit_ - text.size());
    text.append(piece, kept);
    result_.output_cut |= kept < static_cast<std::size_t>(count);
    return true;
  }

  void reap() {
    if (reaper_.joinable()) reaper_.join();
    const std::lock_guard lock(mutex_);
    ::kill(spawned_.kill_target, SIGKILL);  // Ends the processes that it left behind.
    int status = 0;
    ::waitpid(pid(), &status, 0);
    reaped_ = true;
    result_.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result_.exit_status = WIFSIGNALED(status) ? 128 + result_.signal : WEXITSTATUS(status);
    result_.killed |= is_kill_signal(result_.signal) && !(we_killed_ && result_.signal == SIGKILL);
    result_.filled_scratch |= spawned_.jail && result_.signal == SIGXFSZ;
    spawned_.jail.reset();
  }

  std::size_t output_limit_;
  std::optional<std::chrono::milliseconds> time_limit_;
  RunningClock clock_;
  RunningClock::Duration next_inspection_{};
  Pipe exited_ = make_pipe(), ended_ = make_pipe();  ///< Each is signalled by closing it.
  Spawned spawned_;
  std::array<Descriptor, 2> streams_;
  ProcessResult result_;
  std::mutex mutex_;
  bool reaped_ = false, we_killed_ = false;
  std::thread reaper_, collector_;
};

Child::Child(const ProcessRequest& request) : watcher_(std::make_unique<Watcher>(request)) {}
Child::Child(Child&&) noexcept = default;
Child& Child::operator=(Child&&) noexcept = default;
Child::~Child() = default;

pid_t Child::pid() const { return watcher_->pid(); }
int Child::ended_descriptor() const { return watcher_->ended_descriptor(); }
void Child::kill() { watcher_->kill(); }
const ProcessResult& Child::wait() { return watcher_->wait(); }

bool Child::ended(std::chrono::milliseconds patience) const {
  RunningClock clock(pid());
  pollfd end = {ended_descriptor(), POLLIN, 0};
  const int wait = static_cast<int>(std::min(patience, RunningClock::kTick).count());
  while (::poll(&end, 1, wait) <= 0) {
    if (clock.read() >= patience || clock.is_stalled()) return false;
  }
  return true;
}

}  // namespace workbook
