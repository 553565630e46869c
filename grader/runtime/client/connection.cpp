#include "runtime/client/connection.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "runtime/client/host_arrays.hpp"
#include "runtime/client/host_memory.hpp"
#include "runtime/client/static_runtime.hpp"

namespace workbook::runtime {
namespace {

constexpr int kExitWithoutGrader = 70;

struct Connection {
  Window* window = nullptr;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  Address code_base = 0, code_end = 0, data_end = 0;
  std::atomic<Address> guarded_start = 0, guarded_end = 0;
  std::atomic<std::uint32_t> threads = 0;
  bool forked = false;
};

constinit Connection connection;
constinit thread_local std::uint32_t thread_number = 0;
constinit thread_local bool asking = false;

[[noreturn]] void lose_grader() {
  flush_output();
  std::fputs("This program has no grader to serve its CUDA calls: start it with `grader run`.\n",
             stderr);
  _exit(kExitWithoutGrader);
}

// By system call: this library replaces read and write, and a thread must not be cancelled here.
void transfer(long system_call, void* message, long bytes) {
  long done = 0;
  do {
    done = syscall(system_call, kSocketDescriptor, message, bytes);
  } while (done < 0 && errno == EINTR);
  if (done != bytes) lose_grader();
}

bool takes_host_arrays(Call call) {
  static constexpr bool kTakes[] = {
#define WORKBOOK_CALL(name) \
  (std::string_view(#name).starts_with("cudaMemcpy") || Call::name == Call::cudaHostRegister),
#define WORKBOOK_STREAM_CALL(name, suffix) WORKBOOK_CALL(name)
#define WORKBOOK_MESSAGE(name) \
  Call::name >= Call::cublasSetVector &&Call::name <= Call::cublasGetMatrixAsync,
#include "runtime/calls.def"
  };
  return kTakes[static_cast<std::size_t>(call)];
}

void send_request(Call call, Words arguments, const Stack& stack, DefaultStream stream) {
  if (thread_number == 0) thread_number = ++connection.threads;
  Request request{call, thread_number, static_cast<std::uint32_t>(stream), stack, {}};
  std::copy(arguments.begin(), arguments.end(), request.arguments);
  if (takes_host_arrays(call)) {
    std::transform(request.arguments, request.arguments + std::size(request.host_extents),
                   request.host_extents, extent_at);
  }
  transfer(SYS_write, &request, sizeof request);
}

/// False if it failed.
bool carry_out(const Command& command) {
  void* address = reinterpret_cast<void*>(command.address);
  const auto data = [&] { return connection.window->data + command.offset; };
  switch (command.action) {
    case Action::fetch:
      std::memcpy(data(), address, command.bytes);
      break;
    case Action::fetch_text:
      memccpy(data(), address, '\0', command.bytes);
      break;
    case Action::store:
      std::memcpy(address, data(), command.bytes);
      break;
    case Action::move:
      std::memmove(address, reinterpret_cast<void*>(command.offset), command.bytes);
      break;
    case Action::print: {
      std::FILE* stream = command.value == STDOUT_FILENO ? stdout : stderr;
      std::fwrite(data(), 1, command.bytes, stream);
      std::fflush(stream);
      break;
    }
    case Action::map:
      return mmap(address, command.bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE,
                  kMemoryDescriptor, static_cast<off_t>(command.offset)) == address;
    case Action::unmap:
      munmap(address, command.bytes);
      break;
    case Action::protect:
      mprotect(address, command.bytes, static_cast<int>(command.value));
      break;
    case Action::quit:
      flush_output();
      _exit(1);
  }
  return true;
}

int note_executable(dl_phdr_info* image, std::size_t /*size*/, void* /*data*/) {
  connection.code_base = image->dlpi_addr;
  for (int i = 0; i < image->dlpi_phnum; ++i) {
    const auto& segment = image->dlpi_phdr[i];
    if (segment.p_type != PT_LOAD) continue;
    // ELF lists these in the order of their addresses.
    connection.data_end = image->dlpi_addr + segment.p_vaddr + segment.p_memsz;
    if ((segment.p_flags & PF_X) != 0) connection.code_end = connection.data_end;
  }
  return 1;  // The executable comes first.
}

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* data) {
  Stack& stack = *static_cast<Stack*>(data);
  int interrupted = 0;
  Address code = _Unwind_GetIPInfo(context, &interrupted);
  if (interrupted == 0) --code;  // From the return address into the call.
  if (code >= connection.code_base && code < connection.code_end) {
    stack.frames[stack.depth++] = static_cast<std::uint32_t>(code - connection.code_base);
  }
  return stack.depth == kMaxFrames ? _URC_END_OF_STACK : _URC_NO_REASON;
}

// The C library passes a library's constructors what it passes main.
__attribute__((constructor)) void take_name(int /*count*/, char** arguments) {
  char* name = std::getenv(kProgramNameVariable);
  if (name != nullptr) arguments[0] = program_invocation_short_name = name;
}

/// A program that is started by itself becomes the grader, which starts it again.
[[noreturn]] void start_grader(int count, char** arguments) {
  auto** command = static_cast<const char**>(alloca((count + 4) * sizeof(char*)));
  char grader[PATH_MAX];
  command[0] = grader;
  command[1] = "--run-linked";
  command[2] = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  std::copy(arguments + 1, arguments + count + 1, command + 3);
  Dl_info library{};
  dladdr(&connection, &library);
  // This library lies in lib/cuda-workbook, of an installation or of a build.
  const std::string_view path = library.dli_fname != nullptr ? library.dli_fname : "";
  const std::size_t root = path.rfind("/lib/cuda-workbook/");
  if (root == std::string_view::npos) lose_grader();
  for (const char* place : {"bin/grader", "grader"}) {
    std::snprintf(grader, sizeof grader, "%.*s/%s", static_cast<int>(root), path.data(), place);
    execv(grader, const_cast<char**>(command));
  }
  lose_grader();
}

__attribute__((constructor)) void connect_to_grader(int count, char** arguments) {
  struct stat socket {};
  if (fstat(kSocketDescriptor, &socket) != 0 || !S_ISSOCK(socket.st_mode))
    start_grader(count, arguments);
  void* window =
      mmap(nullptr, sizeof(Window), PROT_READ | PROT_WRITE, MAP_SHARED, kMemoryDescriptor, 0);
  if (window == MAP_FAILED) start_grader(count, arguments);
  connection.window = static_cast<Window*>(window);
  fcntl(kSocketDescriptor, F_SETFD, FD_CLOEXEC);
  fcntl(kMemoryDescriptor, F_SETFD, FD_CLOEXEC);
  dl_iterate_phdr(note_executable, nullptr);
  pthread_atfork(nullptr, nullptr, [] { connection.forked = true; });
  displace_static_runtime();
  begin_telling_memory();
}

}  // namespace

/// See toolchain/assets/carrier.c.in.
WORKBOOK_EXPORT const char workbook_runtime_is_loaded = 1;

ImageExtent executable_extent() { return {connection.code_base, connection.data_end}; }

Stack current_stack() {
  Stack stack{};
  _Unwind_Backtrace(add_frame, &stack);
  return stack;
}

Reply ask(Call call, Words arguments, const Stack& stack, DefaultStream stream) {
  if (connection.forked) return {.error = cudaErrorInitializationError};  // As on a GPU.
  const int saved_errno = errno;
  pthread_mutex_lock(&connection.mutex);
  asking = true;
  send_request(call, arguments, stack, stream);
  Reply reply{};
  while (true) {
    transfer(SYS_read, &reply, sizeof reply);
    if (reply.last != 0) {
      connection.guarded_start = reply.guarded_start;
      connection.guarded_end = reply.guarded_end;
    }
    bool succeeded = true;
    for (std::uint32_t i = 0; i < reply.commands; ++i) {
      succeeded = carry_out(connection.window->commands[i]) && succeeded;
    }
    if (reply.last != 0) break;
    send_request(Call::proceed, {static_cast<Word>(succeeded)}, {}, stream);
  }
  asking = false;
  pthread_mutex_unlock(&connection.mutex);
  errno = saved_errno;
  return reply;
}

void tell(Call call, Words arguments, const Stack& stack) {
  if (!connection.forked) send_request(call, arguments, stack, DefaultStream::legacy);
}

bool is_asking() { return asking; }

bool may_be_guarded(Address start, std::uint64_t bytes) {
  return start < connection.guarded_end && start + bytes > connection.guarded_start;
}

void flush_output() {
  if (ftrylockfile(stdout) != 0) return;
  std::fflush(stdout);
  funlockfile(stdout);
}

}  // namespace workbook::runtime
