# Each file here is one test. The fast ones use the system's Python, with its older IPython; those
# in slow/ use a current Jupyter.
set(pytest pytest -q -p no:cacheprovider --grader=$<TARGET_FILE:grader>)
file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
foreach(file IN LISTS python_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "python-\\1" name ${file})
  if(file MATCHES "/slow/[^/]*$")
    workbook_slow_test(${name} ${PROJECT_SOURCE_DIR}/python/run-tool jupyter ${pytest} ${file})
  else()
    add_test(NAME ${name} COMMAND /usr/bin/python3 -m ${pytest} ${file})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1200)
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
