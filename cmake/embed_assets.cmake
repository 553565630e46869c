# Writes the files ASSETS, relative to ROOT, into the C++ source OUTPUT.
set(rows "")
foreach(asset IN LISTS ASSETS)
  file(READ ${ROOT}/${asset} hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "  {\"${asset}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"storage/assets.hpp\"
std::span<const workbook::Asset> workbook::assets() {
  static constexpr Asset kTable[] = {\n${rows}  {}};
  return {kTable, std::size(kTable) - 1};
}
")
