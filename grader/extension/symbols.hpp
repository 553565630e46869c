// Reads mangled names.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace workbook::extension {

/// With its template arguments and parameters. One that is not mangled stays as it is.
std::string demangled(const std::string& symbol);

/// Whether it lies in one of the namespaces, which are mangled too, as in "2at4cuda".
bool is_in_namespace(std::string_view symbol, std::initializer_list<std::string_view> spaces);

/// One of a function template's instances, as source would name it.
struct Instance {
  std::string name;        ///< Such as "scale<float, 4>".
  std::string parameters;  ///< Such as "(float*, int)".
};

/// Nothing if it is no template's.
std::optional<Instance> instance_named(const std::string& symbol);

}  // namespace workbook::extension
