// The files of a whole program. It follows reference_arrays.hpp.
#include <string>

inline void give_bytes(const char* name, const void* data, std::size_t size) {
  using workbook::reference_abi::current_call;
  current_call->append(current_call->grader, false, name, static_cast<const char*>(data), size);
}

inline void expect_bytes(const char* name, const void* data, std::size_t size) {
  using workbook::reference_abi::current_call;
  current_call->append(current_call->grader, true, name, static_cast<const char*>(data), size);
}

[[gnu::format(printf, 2, 3)]] inline void give(const char* name, const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  const std::vector<char> text = workbook::reference_abi::formatted(format, values);
  va_end(values);
  give_bytes(name, text.data(), text.size() - 1);
}

[[gnu::format(printf, 2, 3)]] inline void expect(const char* name, const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  const std::vector<char> text = workbook::reference_abi::formatted(format, values);
  va_end(values);
  expect_bytes(name, text.data(), text.size() - 1);
}

inline std::string input_file(const char* name) {
  using namespace workbook::reference_abi;
  std::size_t size = 0;
  const char* data = current_call->read(current_call->grader, false, name, &size);
  if (data == nullptr) stop("the case has no input %s", name);
  return {data, size};
}

inline std::string output_file(const char* name) {
  using namespace workbook::reference_abi;
  std::size_t size = 0;
  const char* data = current_call->read(current_call->grader, true, name, &size);
  if (data == nullptr) stop("the program wrote no file %s", name);
  return {data, size};
}
