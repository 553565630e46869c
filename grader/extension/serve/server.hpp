// Serves an extension that an interpreter has loaded, and reports on each call of its functions.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "debug/thread_trace.hpp"
#include "grading/backend.hpp"
#include "page/trace.hpp"
#include "runtime/server/host_run.hpp"
#include "storage/descriptor.hpp"

namespace workbook::extension {

struct FinishedCall {
  ProgramResult result;
  bool watched = false;  ///< Then its launches have estimates.
  page::Trace trace;
  std::vector<debug::ThreadTrace> steps;
};

class CallListener {
 public:
  virtual ~CallListener() = default;

  virtual void call_began() = 0;
  /// Returns what the interpreter is told.
  virtual std::string call_ended(FinishedCall call) = 0;
};

struct ServedExtension {
  Toolkit toolkit;
  CompileRequest library;
  Compiled program;
  HostRequest request;
};

/// First sends the memory file through `socket`, and then serves until that is closed. Device
/// memory and variables last from call to call.
void serve(const ServedExtension& extension, Device& device, Descriptor socket,
           CallListener& listener);

}  // namespace workbook::extension
