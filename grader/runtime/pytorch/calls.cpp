// The functions named workbook_ are for cuda_workbook/pytorch/bridge.py, which holds the GIL and
// lets one thread in at a time.
#include "calls.hpp"

#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <cuda_runtime_api.h>
#include <pybind11/pybind11.h>

#include <csignal>
#include <exception>
#include <map>
#include <utility>

#include "abandoned_frames.hpp"
#include "attached.hpp"
#include "poisoning_allocator.hpp"
#include "sending.hpp"

namespace workbook::pytorch {
namespace {

namespace py = pybind11;
using runtime::Attachment;

struct Extension {
  pid_t grader = 0;
  py::object call_from_cpp;  ///< A weak reference to what Python does around a call.
  Loans kept;
};

/// Never destroyed, since that would be after the interpreter.
std::map<Attachment*, Extension>& extensions() {
  static auto* all = new std::map<Attachment*, Extension>;
  return *all;
}

/// Takes the exception that Python is raising.
py::object take_exception() {
  const py::error_already_set raised;
  if (raised.trace()) PyException_SetTraceback(raised.value().ptr(), raised.trace().ptr());
  return raised.value();
}

/// Python names each tensor by its `_cdata`.
Tensors tensors_at(const py::handle& addresses) {
  Tensors tensors;
  for (const py::handle address : addresses)
    tensors.push_back(static_cast<c10::TensorImpl*>(PyLong_AsVoidPtr(address.ptr())));
  return tensors;
}

py::list addresses_of(const Tensors& tensors) {
  py::list addresses;
  for (const c10::TensorImpl* tensor : tensors) addresses.append(word_of(tensor));
  return addresses;
}

struct NativeWork {
  const std::function<Tensors()>& run;
  std::exception_ptr failure{};
};

PyObject* run_native_work(PyObject* capsule, PyObject* /*arguments*/) {
  auto& work = *static_cast<NativeWork*>(PyCapsule_GetPointer(capsule, nullptr));
  try {
    return addresses_of(work.run()).release().ptr();
  } catch (...) {
    work.failure = std::current_exception();
    return py::list().release().ptr();
  }
}

/// Makes PyTorch ready for tensors on cuda:0.
class DeviceScope {
 public:
  DeviceScope() {
    static const c10::impl::NoOpDeviceGuardImpl<c10::kCUDA> kOnlyDevice;
    device_guard_ = device_guards().exchange(&kOnlyDevice);
    c10::impl::tls_set_dispatch_key_included(kInterceptingKey, true);
    c10::impl::tls_set_dispatch_key_excluded(kInterceptingKey, false);
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    device_guards() = device_guard_;
    c10::impl::_force_tls_local_dispatch_key_set(keys_);
  }

 private:
  static std::atomic<const c10::impl::DeviceGuardImplInterface*>& device_guards() {
    return c10::impl::device_guard_impl_registry[static_cast<std::size_t>(c10::kCUDA)];
  }

  c10::impl::LocalDispatchKeySet keys_ = c10::impl::tls_local_dispatch_key_set();
  const c10::impl::DeviceGuardImplInterface* device_guard_ = nullptr;
};

struct Call {
  Extension& extension;
  PyObject *function, *arguments, *keywords;
  Lender lender{};
  py::object result{}, exception{}, interruption{};
  bool has_returned = false;
};

thread_local Call* current_call = nullptr;

/// Lets other threads and signal handlers run, while a kernel does.
void while_waiting() {
  if (current_call == nullptr) return;
  const py::gil_scoped_acquire held;
  { const py::gil_scoped_release turn; }
  if (PyErr_Occurred() != nullptr || PyErr_CheckSignals() == 0) return;
  current_call->interruption = take_exception();
  kill(current_call->extension.grader, SIGTERM);
}

void run_function(void* data) {
  Call& call = *static_cast<Call*>(data);
  call.result = py::reinterpret_steal<py::object>(
      PyObject_Call(call.function, call.arguments, call.keywords));
  call.has_returned = static_cast<bool>(call.result);
  if (!call.has_returned) call.exception = take_exception();
}

void run_on_device(Call& call, const Tensors& arguments, bool is_guarded) {
  const DeviceScope scope;
  try {
    call.lender.begin(std::exchange(call.extension.kept, {}), arguments);
  } catch (const c10::Error& error) {
    call.exception = py::handle(PyExc_RuntimeError)(error.what_without_backtrace());
    return;
  }
  if (!is_guarded) return run_function(&call);
  ThreadState before;
  if (!runtime::workbook_run_guarded(run_function, &call)) before.restore();
}

void take_back(Call& call, PyObject* results_in) {
  Tensors results;
  if (call.has_returned) {
    const auto found =
        py::reinterpret_steal<py::object>(PyObject_CallOneArg(results_in, call.result.ptr()));
    if (found) results = tensors_at(found);
    if (!found) call.interruption = take_exception();
  }
  Loans kept = call.lender.end(results, call.has_returned);
  Loans& all = call.extension.kept;  // A call inside this one may have kept some too.
  std::ranges::move(kept.tensors, std::back_inserter(all.tensors));
  std::ranges::move(kept.regions, std::back_inserter(all.regions));
}

/// None if the grader has gone.
py::object take_report() {
  const auto tell = [](Message message, const void* place) {
    return runtime::workbook_send(static_cast<std::uint64_t>(message), {word_of(place)}) == 0;
  };
  std::uint64_t bytes = 0;
  if (!tell(Message::end_call, &bytes)) return py::none();
  std::string report(bytes, '\0');
  if (bytes != 0 && !tell(Message::take_report, report.data())) return py::none();
  return py::bytes(report);
}

}  // namespace

Lender* current_lender() { return current_call != nullptr ? &current_call->lender : nullptr; }

void call_checked(Attachment* extension, const std::string& name, const Tensors& arguments,
                  const std::function<Tensors()>& work) {
  const py::gil_scoped_acquire held;
  const auto found = extensions().find(extension);
  TORCH_CHECK(found != extensions().end(), "the extension of ", name, " has been loaded again");
  NativeWork native{work};
  static PyMethodDef method{"work", run_native_work, METH_NOARGS, nullptr};
  const py::capsule capsule(static_cast<void*>(&native));
  const auto function = py::reinterpret_steal<py::object>(PyCFunction_New(&method, capsule.ptr()));
  found->second.call_from_cpp()(name, function, addresses_of(arguments));
  if (native.failure) std::rethrow_exception(native.failure);
}

extern "C" {

void workbook_start() {
  intercept_operators();
  poison_new_tensors();
}

Attachment* workbook_open(int socket, int memory, const char* library, pid_t grader,
                          PyObject* call_from_cpp) {
  Attachment* attachment = runtime::workbook_attach(socket, memory, library, while_waiting);
  if (attachment == nullptr) return nullptr;
  Extension& extension = extensions()[attachment];
  extension.grader = grader;
  extension.call_from_cpp = py::reinterpret_borrow<py::object>(call_from_cpp);
  return attachment;
}

void workbook_close(Attachment* attachment) {
  extensions().erase(attachment);
  runtime::workbook_detach(attachment);
}

/// Returns (result, exception, interruption, report). `results_in(result)` gives what to bring
/// back.
PyObject* workbook_call(Attachment* attachment, PyObject* function, PyObject* arguments,
                        PyObject* keywords, PyObject* tensors, PyObject* results_in,
                        bool is_watched, bool is_guarded) {
  Call call{extensions().at(attachment), function, arguments, keywords};
  Attachment* const outer_attachment = runtime::workbook_select(attachment);
  runtime::workbook_send(static_cast<std::uint64_t>(Message::begin_call), {is_watched});
  Call* const outer = std::exchange(current_call, &call);
  run_on_device(call, tensors_at(tensors), is_guarded);
  take_back(call, results_in);
  cudaGetLastError();  // The report has it, and the next call starts afresh.
  const py::object report = take_report();
  current_call = outer;
  runtime::workbook_select(outer_attachment);
  const auto or_none = [](const py::object& value) { return value ? value : py::none(); };
  return py::make_tuple(or_none(call.result), or_none(call.exception), or_none(call.interruption),
                        report)
      .release()
      .ptr();
}

}  // extern "C"

}  // namespace workbook::pytorch
