cmake_minimum_required(VERSION 3.22)
if(SKBUILD)
  # pip is building: say which packages it lacks, rather than fail at the first.
  execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/install-packages --check build
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
project(cuda-workbook VERSION 1.0.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions stay on, and each component chooses its optimisation: see cmake/components.cmake.
set(CMAKE_CXX_FLAGS_RELEASE "")

option(WORKBOOK_TESTS "Build the tests" ON)
option(WORKBOOK_STARTER "Build only what exercises need; scripts/build sets this" OFF)
option(WORKBOOK_WERROR "Turn warnings on, as errors" OFF)
option(WORKBOOK_FUZZ "Build the fuzzers, and everything under ASan and UBSan; needs clang" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one batch, which is several times faster" ON)

include(cmake/libraries.cmake)
include(cmake/components.cmake)
enable_testing()
# The program is build/grader, so the objects cannot have a folder of that name.
add_subdirectory(grader objects)

include(cmake/install.cmake)
