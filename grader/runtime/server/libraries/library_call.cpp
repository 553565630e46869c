#include "runtime/server/libraries/library_call.hpp"

#include <fmt/core.h>

namespace workbook::runtime {

LibraryArguments fetch_library_arguments(Session& session, Address arguments) {
  if (session.request.entry_arguments || session.request.program_input) {
    const std::string_view name = library_call_name(session);
    end_as_unsupported(session,
                       fmt::format("{} ({}) is not supported in a cell", name,
                                   name.starts_with("cublas") ? "cuBLAS" : "cuRAND"),
                       "Do this work in your own kernels.");
  }
  return session.read<LibraryArguments>(arguments);
}

std::string_view library_call_name(const Session& session) {
  static constexpr std::pair<Call, std::string_view> kNames[] = {
#define WORKBOOK_MESSAGE(name) {Call::name, #name},
#include "runtime/library_calls.def"
#undef WORKBOOK_MESSAGE
  };
  for (const auto& [call, name] : kNames) {
    if (call == session.current.call) return name.substr(0, name.find("_v2"));
  }
  return "a library's call";
}

void end_as_unsupported(Session& session, std::string message, std::string advice) {
  session.end_run({.kind = FindingKind::unsupported,
                   .where = session.here(),
                   .message = std::move(message),
                   .advice = std::move(advice)});
}

}  // namespace workbook::runtime
