#include "extension/serve/server.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "debug/explain_program.hpp"
#include "extension/serve/socket_channel.hpp"
#include "extension/serve/tensor_memory.hpp"
#include "grading/program.hpp"
#include "grading/skipped_barriers.hpp"
#include "text/unicode.hpp"

namespace workbook::extension {
namespace {

using pytorch::Message;
using runtime::Call;

class Server {
 public:
  Server(const ServedExtension& extension, Device& device, Descriptor socket,
         CallListener& listener)
      : extension_(extension),
        listener_(listener),
        debug_build_(extension.toolkit, extension.library),
        barriers_(device, extension.program, debug_build_),
        replays_{{extension.toolkit, extension.library}, &steps_},
        explainer_(barriers_, extension.program, replays_),
        device_(explainer_, extension.program),
        channel_(std::move(socket)),
        file_(extension.request.device_memory_bytes),
        session_(device_, extension.program, extension.request, channel_, file_),
        memory_(session_, device_, extension.program) {
    session_.serve_extension = [this] { serve_message(); };
  }

  void run() {
    session_.report(session_.modules.load());
    channel_.send_descriptor(file_.descriptor());
    for (std::optional<runtime::Request> next = channel_.receive(); next;) {
      try {
        serve_request(*next);
        next = channel_.receive();
      } catch (const runtime::Interruption& interruption) {
        next = interruption.request;
      }
    }
  }

 private:
  bool wants_stop() const {
    const RunMonitor* monitor = extension_.request.monitor;
    return depth_ > 0 && monitor != nullptr && monitor->wants_stop();
  }

  void serve_request(const runtime::Request& request) {
    // A launch heeds a stop by itself, unless it is one of an endless loop of short ones.
    if (wants_stop() && !is_ending_ && request.call != Call::extension &&
        request.call != Call::fault) {
      session_.final_call = session_.sites.number(request.stack);
      return session_.tell_to_quit();
    }
    try {
      session_.serve_call(request);
    } catch (const runtime::RunEnded&) {
      session_.tell_to_quit();
    }
  }

  void serve_message() {
    const auto& words = session_.current.arguments;
    const TensorMemory::Transfer transfer{words[1], words[2], words[3], words[4]};
    switch (static_cast<Message>(words[0])) {
      case Message::begin_call:
        return begin_call(words[1] != 0);
      case Message::allocate:
        return session_.write(words[2],
                              memory_.allocate(session_.read<pytorch::Allocation>(words[1])));
      case Message::claim:
        return memory_.claim(session_.read<Layout>(words[1]));
      case Message::upload:
        return memory_.upload(transfer);
      case Message::download:
        return memory_.download(transfer);
      case Message::bring_back:
        return memory_.bring_back(words[1]);
      case Message::get_unwritten:
        return session_.write(words[3],
                              memory_.get_unwritten(session_.read<Layout>(words[1]), words[2]));
      case Message::set_unwritten:
        return memory_.set_unwritten(session_.read<Layout>(words[1]), words[2]);
      case Message::check_written:
        return memory_.check_written(
            session_.read<Layout>(words[1]), static_cast<pytorch::Use>(words[2]),
            words[3] == 0 ? "" : terminal_safe_line(session_.link.fetch_text(words[3])));
      case Message::release:
        return memory_.release(words[1]);
      case Message::exit_called:
        return report_exit(static_cast<int>(words[1]));
      case Message::end_work:
        session_.context.unseen_error = session_.context.sticky_error = runtime::cudaSuccess;
        is_ending_ = true;
        return;
      case Message::end_call:
        return session_.write<std::uint64_t>(words[1], (report_ = end_call()).size());
      case Message::take_report:
        return session_.write_bytes(words[1], std::as_bytes(std::span(report_)));
    }
  }

  void report_exit(int status) {
    // A macro that checks CUDA's errors mostly exits, and the error has its finding.
    if (has_error(session_.outcome.findings)) return;
    session_.report({.kind = FindingKind::crash,
                     .where = session_.here(),
                     .message = fmt::format("host code calls exit({})", status),
                     .advice = "That would end the interpreter. TORCH_CHECK raises an exception."});
  }

  // A function that reaches another of the extension's through PyTorch has one report.
  void begin_call(bool watched) {
    if (depth_++ > 0) return;
    watched_ = watched;
    barriers_.begin_again();
    explainer_.begin_again(watched);
    device_.begin_call(recorder_.emplace(), watched);
    listener_.call_began();
  }

  std::string end_call() {
    is_ending_ = false;
    if (depth_ == 0) return "";
    if (depth_ > 1) {
      --depth_;
      return "";
    }
    session_.wait_for(session_.timeline.all_work());
    FinishedCall call{take_result(), watched_, recorder_.value().take(), std::exchange(steps_, {})};
    depth_ = 0;
    return listener_.call_ended(std::move(call));
  }

  ProgramResult take_result() {
    HostOutcome outcome = std::exchange(session_.outcome, {});
    session_.kernel_totals.clear();
    session_.failed_allocation = 0;
    ProgramResult result{.compiled = true, .kernels = std::move(outcome.kernels)};
    result.run.findings = session_.sites.with_source_lines(std::move(outcome.findings), {});
    for (Finding& finding : result.run.findings) {
      if (finding.message.ends_with("which is device memory")) {
        finding.advice =
            "Only kernels can follow a device pointer: use cpu() or item() first. If this "
            "argument belongs on the CPU, pass it as cuda_workbook.on_host(tensor).";
      }
    }
    result.run.launches = std::move(outcome.launches);
    result.run.remarks = std::move(outcome.remarks);
    if (wants_stop()) {
      const std::vector<SourceLine> lines = session_.sites.lines(session_.final_call);
      result.stopped_at = lines.empty() ? SourceLine{} : lines.front();
    }
    session_.final_call = 0;
    result.run.verdict = verdict_of_program(result);
    return result;
  }

  const ServedExtension& extension_;
  CallListener& listener_;
  std::vector<debug::ThreadTrace> steps_;
  DebugBuild debug_build_;
  SkippedBarrierCheck barriers_;
  debug::Replays replays_;
  debug::ProgramExplainer explainer_;
  TensorDevice device_;
  SocketChannel channel_;
  runtime::SharedFile file_;
  runtime::Session session_;
  TensorMemory memory_;
  std::optional<page::TraceRecorder> recorder_;
  int depth_ = 0;
  bool watched_ = false;
  bool is_ending_ = false;  ///< Only the bridge still calls, to clear up.
  std::string report_;
};

}  // namespace

void serve(const ServedExtension& extension, Device& device, Descriptor socket,
           CallListener& listener) {
  Server(extension, device, std::move(socket), listener).run();
}

}  // namespace workbook::extension
