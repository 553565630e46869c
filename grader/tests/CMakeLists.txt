find_package(doctest REQUIRED)

workbook_component(test_support FOLDER tests/support USES storage process doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_definitions(test_support PRIVATE
  WORKBOOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WORKBOOK_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC test_support)

# workbook_slow_test(NAME COMMAND...): a test that only `./run-tests --all` or `ctest -C slow` runs.
function(workbook_slow_test name)
  add_test(NAME ${name} COMMAND ${ARGN} CONFIGURATIONS slow)
  set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 14400)
endfunction()

# Each folder here is one test program. A folder named after a component links that component;
# any other links them all, and may run the grader itself.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
foreach(area IN LISTS areas)
  file(GLOB area_sources CONFIGURE_DEPENDS ${area}/*.cpp)
  add_executable(${area}_tests ${area_sources})
  # Beside the grader, so that they find its runtime as it does.
  set_target_properties(${area}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(${area}_tests PRIVATE test_main)
  if(TARGET ${area})
    target_link_libraries(${area}_tests PRIVATE ${area})
  else()
    target_link_libraries(${area}_tests PRIVATE cli)
    add_dependencies(${area}_tests grader)
  endif()
  add_test(NAME ${area} COMMAND ${area}_tests --test-suite-exclude=gpu,slow)
  set_tests_properties(${area} PROPERTIES TIMEOUT 1200)
  workbook_slow_test(${area}-slow ${area}_tests --test-suite=slow)
endforeach()

target_link_libraries(sim_tests PRIVATE toolchain)

# The check of the simulator's layers must be able to fail.
add_test(NAME sim-layers-refuse-a-cycle
         COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR}/sim/data/cycle
                 -P ${PROJECT_SOURCE_DIR}/grader/sim/layers.cmake)
set_tests_properties(sim-layers-refuse-a-cycle PROPERTIES PASS_REGULAR_EXPRESSION
                     "sim/memory/up.hpp includes a layer above")

include(gpu/tests.cmake)
include(${PROJECT_SOURCE_DIR}/python/tests/tests.cmake)

workbook_slow_test(wheel ${CMAKE_CURRENT_SOURCE_DIR}/install/wheel.sh)
workbook_slow_test(starter ${CMAKE_CURRENT_SOURCE_DIR}/install/starter.sh)

target_link_libraries(grading_tests PRIVATE backends)
add_dependencies(grading_tests workbook_runtime)

# No other component's unoptimised copy of a template can replace the simulator's.
add_test(NAME link-order COMMAND ${CMAKE_NM} --extern-only --defined-only $<TARGET_FILE:sim>)
set_tests_properties(link-order PROPERTIES FAIL_REGULAR_EXPRESSION " W [^.\n]*\n")

# The whole course takes too long for every run: the slow test of its mutants verifies it first.
add_test(NAME verify-the-core
         COMMAND grader verify --assignment core --seeds 1 --course ${PROJECT_SOURCE_DIR})
add_test(NAME model-answers COMMAND grader check --solutions --course ${PROJECT_SOURCE_DIR})
set_tests_properties(verify-the-core model-answers PROPERTIES TIMEOUT 1200)
