// How a call of cuBLAS or cuRAND reaches its handler, and how it fails.
#pragma once

#include <bit>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "runtime/library_protocol.hpp"
#include "runtime/server/handler.hpp"

namespace workbook::runtime {

/// Ends the run in a graded cell, where a library must not do the student's work.
LibraryArguments fetch_library_arguments(Session& session, Address arguments);

/// Of the call being served, as the student wrote it.
std::string_view library_call_name(const Session& session);

/// Ends the run: what the call was to compute would be missing.
[[noreturn]] void end_as_unsupported(Session& session, std::string message,
                                     std::string advice = "");

template <typename Status>
CallFailure library_failure(Status status, std::string message, std::string advice = "") {
  return {static_cast<CudaError>(kLibraryStatus | static_cast<std::int32_t>(status)),
          std::move(message), std::move(advice)};
}

/// Gives the program a handle to `object`, at `result`.
template <typename Object>
void add_handle(Session& session, std::map<Handle, Object>& objects, Object object, Address result,
                std::size_t most = 1 << 20) {
  if (objects.size() >= most) {
    end_as_unsupported(session,
                       "the simulator has room for " + std::to_string(most) + " of these at a time",
                       "Destroy those that are no longer needed.");
  }
  const Handle handle = session.libraries.last_handle += 16;
  session.write(result, handle);
  objects.emplace(handle, std::move(object));
}

class ArgumentReader {
 public:
  explicit ArgumentReader(const LibraryArguments& arguments) : arguments_(arguments) {}

  template <typename T>
  T next() {
    if constexpr (std::is_same_v<T, double>) {
      return arguments_.floats[floats_++];
    } else if constexpr (std::is_same_v<T, float>) {
      return std::bit_cast<float>(
          static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(next<double>())));
    } else {
      return static_cast<T>(arguments_.words[words_++]);
    }
  }

  /// Calls `function` with `first`, and then the next arguments.
  template <typename... Parameters>
  void apply(void (*function)(Session&, Parameters...), Session& first) {
    // Braces evaluate in order.
    std::apply(function, std::tuple<Session&, Parameters...>{first, next<Parameters>()...});
  }

 private:
  LibraryArguments arguments_;
  std::size_t words_ = 0, floats_ = 0;
};

/// The Handler that calls `kFunction`, which takes the Session and the call's own arguments.
template <auto kFunction, Handler::AfterKernelDied kAfter = Handler::AfterKernelDied::fails>
constexpr Handler library_call() {
  return {[](Session& session, Address, Address, Address, Address, Address arguments) {
            ArgumentReader(fetch_library_arguments(session, arguments)).apply(kFunction, session);
          },
          kAfter};
}

}  // namespace workbook::runtime
