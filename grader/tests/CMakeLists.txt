find_package(doctest REQUIRED)

workbook_component(test_support FOLDER tests/support USES storage process doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_definitions(test_support PRIVATE
  WORKBOOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WORKBOOK_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC test_support)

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
endforeach()

target_link_libraries(sim_tests PRIVATE toolchain)

include(gpu/tests.cmake)

target_link_libraries(grading_tests PRIVATE backends)
add_dependencies(grading_tests workbook_runtime)

add_test(NAME verify-the-course COMMAND grader verify --course ${PROJECT_SOURCE_DIR})
# The longest test starts first.
set_tests_properties(verify-the-course PROPERTIES TIMEOUT 2400 COST 1000)
