// Reads mangled names.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace workbook::extension {

/// With its template arguments and parameters. One that is not mangled stays as it is.
std::string demangled(const std::string& symbol);

/// Whether it lies in one of the namespaces, which are mangled too, as in "2at4cuda".
bool is_in_namespace(std::string_view symbol, std::initializer_list<std::string_view> spaces);

}  // namespace workbook::extension
