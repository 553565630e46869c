// Got and require, for a cell that has a checker. It follows reference_arrays.hpp.

template <class T>
struct Got : workbook::reference_abi::Array<T> {
  using workbook::reference_abi::Array<T>::Array;
  using Element = workbook::reference_abi::Model<T>;

  Element operator[](std::int64_t i) const {
    this->access(i);
    const auto& array = *this->array_;
    if (array.unwritten[i] != 0)
      workbook::reference_abi::stop("%s[%ld] was never written", array.name, i);
    return this->element_of(array.got, i);
  }

  Element expected(std::int64_t i) const {
    this->access(i);
    const auto& array = *this->array_;
    if (array.marks[i] == workbook::reference_abi::computed)
      return static_cast<const Element*>(array.model)[i];
    return array.input != nullptr ? this->input(i) : Element{};
  }

  Element before(std::int64_t i) const {
    this->access(i);
    return this->array_->input != nullptr ? this->input(i) : Element{};
  }
};

[[gnu::format(printf, 2, 3)]] inline void require(bool holds, const char* format, ...) {
  using namespace workbook::reference_abi;
  if (holds) return;
  std::va_list values;
  va_start(values, format);
  const std::vector<char> why = formatted(format, values);
  va_end(values);
  stop("%s", why.data());
}
