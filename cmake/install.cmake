# What `cmake --install` and CPack give. The grader finds its other parts from its own place, so
# these folders are the same on every system, and the whole can be moved.
set(course share/cuda-workbook)

if(WORKBOOK_STARTER)
  install(CODE "execute_process(COMMAND [[${PROJECT_SOURCE_DIR}/scripts/build]] grader
                                COMMAND_ERROR_IS_FATAL ANY)")
endif()
install(TARGETS grader RUNTIME DESTINATION bin)
install(TARGETS gpu_worker dwarf_reader workbook_runtime
        RUNTIME DESTINATION lib/cuda-workbook LIBRARY DESTINATION lib/cuda-workbook)

install(DIRECTORY cells DESTINATION ${course} PATTERN .cache EXCLUDE)
# Not exercises/, which may be filled in: `grader init` starts from each cell's stub.
# A students' copy has no solutions and no docs.
foreach(folder IN ITEMS solutions docs examples scripts .vscode)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder})
    install(DIRECTORY ${folder} DESTINATION ${course} USE_SOURCE_PERMISSIONS
            PATTERN .cache EXCLUDE REGEX "/scripts/build$" EXCLUDE)
  endif()
endforeach()
install(FILES README.md .clangd DESTINATION ${course} OPTIONAL)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Exercises in CUDA C++, with a grader that needs no GPU")
set(CPACK_PACKAGE_VENDOR "CUDA Workbook")
set(CPACK_PACKAGE_CONTACT "CUDA Workbook")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils, libblis4")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
