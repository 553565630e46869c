// What checks keep about one array or block. It lives and dies with it, and the machine never
// looks.
#pragma once

#include <memory>
#include <vector>

namespace workbook::sim {

class Annotations {
 public:
  /// The one T, which is made from `arguments` when it is first asked for.
  template <typename T, typename... Arguments>
  T& get(const Arguments&... arguments) const {
    for (const Entry& entry : entries_) {
      if (entry.type == &kType<T>) [[likely]]
        return *static_cast<T*>(entry.value.get());
    }
    return add<T>(arguments...);
  }

  void clear() { entries_.clear(); }

 private:
  /// Its address tells types apart, at less cost than typeid.
  template <typename T>
  static constexpr char kType = 0;

  struct Entry {
    const char* type;
    std::shared_ptr<void> value;
  };

  template <typename T, typename... Arguments>
  [[gnu::noinline]] T& add(const Arguments&... arguments) const {
    entries_.push_back({&kType<T>, std::make_shared<T>(arguments...)});
    return *static_cast<T*>(entries_.back().value.get());
  }

  mutable std::vector<Entry> entries_;
};

}  // namespace workbook::sim
