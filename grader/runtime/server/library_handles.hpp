// A program's cuBLAS handles and cuRAND generators.
#pragma once

namespace workbook::runtime {

class LibraryHandles {};

}  // namespace workbook::runtime
