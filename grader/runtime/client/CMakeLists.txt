# The stand-in CUDA runtime. It needs only the C library, so that programs start quickly.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(workbook_runtime SHARED ${sources})
target_include_directories(workbook_runtime PRIVATE ${PROJECT_SOURCE_DIR}/grader)
# Students' programs load it, so it takes no sanitizer that the grader may be built with.
target_compile_options(workbook_runtime PRIVATE -O1 -fno-exceptions -fno-rtti -fno-sanitize=all
                       -fasynchronous-unwind-tables -ftls-model=initial-exec)
target_link_options(workbook_runtime PRIVATE -fno-sanitize=all -static-libgcc
                    LINKER:--as-needed,--no-undefined,-z,now,-z,nodelete)
target_link_libraries(workbook_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# With no soname, a program finds it by the path that it was linked with, whoever links it.
set_target_properties(workbook_runtime PROPERTIES NO_SONAME ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cuda-workbook)
