// Which grader serves a thread's calls, in a process that holds several extensions.
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <chrono>
#include <cwchar>
#include <map>
#include <string>
#include <utility>

#include "runtime/client/attached/guard.hpp"
#include "runtime/client/connection.hpp"
#include "runtime/client/host_arrays.hpp"
#include "runtime/client/host_functions.hpp"
#include "runtime/pytorch/attached.hpp"

namespace workbook::runtime {

/// It is never freed, since an extension's code stays loaded.
struct Attachment : Connection {
  std::string library;
  void (*idle)() = nullptr;
  std::map<Address, Command> mapped;  ///< Managed and pinned memory.
  Attachment* earlier = nullptr;
};

namespace {

constinit std::atomic<Attachment*> newest = nullptr;
/// Two graders may give out the same address, so only one's memory is mapped at a time.
constinit Attachment* owner_of_mappings = nullptr;
constinit thread_local Attachment* selected = nullptr;

void take_mappings(Attachment* next) {
  Attachment* const last = std::exchange(owner_of_mappings, next);
  if (last == next) return;
  if (last != nullptr) {
    for (const auto& [start, map] : last->mapped) munmap(reinterpret_cast<void*>(start), map.bytes);
  }
  if (next != nullptr) {
    for (const auto& [start, map] : next->mapped) map_shared(*next, map);
  }
}

void find_image(Attachment& attachment) {
  if (attachment.code_end != 0) return;
  dl_iterate_phdr(
      [](dl_phdr_info* image, std::size_t /*size*/, void* data) {
        auto& wanted = *static_cast<Attachment*>(data);
        if (wanted.library == image->dlpi_name) set_image(wanted, *image);
        return 0;
      },
      &attachment);
}

_Unwind_Reason_Code find_caller(_Unwind_Context* context, void* data) {
  Attachment*& found = *static_cast<Attachment**>(data);
  found = workbook_attachment_of(reinterpret_cast<const void*>(_Unwind_GetIP(context)));
  return found != nullptr ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

Connection* current_connection() {
  Attachment* attachment = selected;
  if (attachment == nullptr) _Unwind_Backtrace(find_caller, &attachment);
  // One of PyTorch's threads has touched a closed page.
  if (attachment == nullptr && is_in_signal_handler()) attachment = owner_of_mappings;
  if (attachment == nullptr || attachment->window == nullptr) return nullptr;
  find_image(*attachment);
  return attachment;
}

void await_reply(const Connection& connection) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPeriod{10};
  static thread_local Clock::time_point due;
  pollfd watched{connection.socket, POLLIN, 0};
  do {
    if (Clock::now() < due || is_in_signal_handler()) continue;
    static_cast<const Attachment&>(connection).idle();
    due = Clock::now() + kPeriod;
  } while (poll(&watched, 1, kPeriod.count()) <= 0);
}

void before_command(Connection& connection, const Command& command) {
  auto& attachment = static_cast<Attachment&>(connection);
  if (command.action == Action::quit) leave_guarded_work();
  if (command.action == Action::map) attachment.mapped.emplace(command.address, command);
  if (command.action == Action::unmap) attachment.mapped.erase(command.address);
}

void lose_grader() { leave_guarded_work(); }

/// The interpreter's allocations are not followed.
HostExtent extent_at(Address /*start*/) { return {}; }

Attachment* workbook_attach(int socket, int memory, const char* library, void (*idle)()) {
  auto* attachment = new Attachment;
  attachment->socket = socket;
  attachment->memory = memory;
  attachment->library = library;
  attachment->idle = idle;
  attachment->earlier = newest;
  newest = attachment;
  return open_connection(*attachment) ? attachment : nullptr;
}

void workbook_detach(Attachment* attachment) {
  if (owner_of_mappings == attachment) take_mappings(nullptr);
  munmap(std::exchange(attachment->window, nullptr), sizeof(Window));
  close(attachment->socket);
  close(attachment->memory);
}

Attachment* workbook_attachment_of(const void* code) {
  for (Attachment* each = newest; each != nullptr; each = each->earlier) {
    if (word(code) >= each->code_base && word(code) < each->code_end) return each;
  }
  return nullptr;
}

Attachment* workbook_select(Attachment* attachment) {
  if (attachment != nullptr) take_mappings(attachment);
  return std::exchange(selected, attachment);
}

int workbook_send(std::uint64_t message, const std::uint64_t (&arguments)[4]) {
  finish_host_function();
  const auto& [a, b, c, d] = arguments;
  return ask(Call::extension, {message, a, b, c, d}, current_stack()).error;
}

void workbook_poison(void* start, std::size_t bytes) {
  static_assert(sizeof(wchar_t) == sizeof kPoison);
  std::wmemset(static_cast<wchar_t*>(start), static_cast<wchar_t>(kPoison),
               std::min<std::size_t>(bytes, kMostPoisonedBytes) / sizeof kPoison);
}

}  // namespace workbook::runtime
