# Writes OUTPUT, a linker script that stands workbook_not_built in for whatever the static LIBRARIES
# need from the namespaces of COMPONENTS.
set(mangled "")
foreach(component IN LISTS COMPONENTS)
  string(LENGTH ${component} length)
  list(APPEND mangled ${length}${component})
endforeach()
list(JOIN mangled | mangled)
execute_process(
  COMMAND ${NM} --portability --undefined-only ${LIBRARIES}
  COMMAND awk "$1 ~ /^_Z[A-Z]+8workbook(${mangled})/ { print \"PROVIDE(\" $1 \" = workbook_not_built);\" }"
  OUTPUT_FILE ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)
