# The stand-in CUDA runtime. Programs start quickly, since it needs only the C library.
function(workbook_runtime_library name)
  add_library(${name} SHARED ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/grader)
  # Students' programs load it, so it takes no sanitizer that the grader may be built with.
  target_compile_options(${name} PRIVATE -O1 -fno-exceptions -fno-rtti -fno-sanitize=all
                         -fasynchronous-unwind-tables)
  target_link_options(${name} PRIVATE -fno-sanitize=all -static-libgcc
                      LINKER:--as-needed,--no-undefined,-z,now,-z,nodelete)
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  # With no soname, a program finds it by the path that it was linked with, whoever links it.
  set_target_properties(${name} PROPERTIES NO_SONAME ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cuda-workbook)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
workbook_runtime_library(workbook_runtime ${sources})
target_compile_options(workbook_runtime PRIVATE -ftls-model=initial-exec)

# The same for an extension, in a process that is not ours: it wraps none of the C library.
file(GLOB attached CONFIGURE_DEPENDS attached/*.cpp)
workbook_runtime_library(workbook_attached ${attached} connection.cpp cuda_api.cpp driver_api.cpp
                         faults.cpp host_functions.cpp library_api.cpp stack_overflow.cpp)
# PyTorch may have loaded NVIDIA's runtime. A version on each name keeps calls from going there.
target_link_options(workbook_attached PRIVATE LINKER:-Bsymbolic
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/attached/versions.map)
