# What `cmake --install` and CPack give. The grader finds its other parts from its own place, so
# these folders are the same on every system, and the whole can be moved.
set(course share/cuda-workbook)

if(WORKBOOK_STARTER)
  install(CODE "execute_process(COMMAND [[${PROJECT_SOURCE_DIR}/scripts/build]] grader
                                COMMAND_ERROR_IS_FATAL ANY)")
endif()
install(TARGETS grader RUNTIME DESTINATION bin)
install(TARGETS gpu_worker dwarf_reader workbook_runtime workbook_attached
        RUNTIME DESTINATION lib/cuda-workbook LIBRARY DESTINATION lib/cuda-workbook)

# An installation carries its libraries, as do the wheel, a handout and a package. The build has
# the same search path, since the last two copy it. RPATH, unlike RUNPATH, serves libraries too.
function(workbook_use_carried_libraries target folder)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/${folder}
                        INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endfunction()
workbook_use_carried_libraries(grader ../lib/cuda-workbook/libraries)
workbook_use_carried_libraries(gpu_worker libraries)
workbook_use_carried_libraries(dwarf_reader libraries)
if(NOT CMAKE_CROSSCOMPILING)
  install(CODE "execute_process(
    COMMAND [[${PROJECT_SOURCE_DIR}/scripts/carry-libraries]]
            \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/cuda-workbook\"
            [[$<TARGET_FILE:grader>]] [[$<TARGET_FILE:gpu_worker>]] [[$<TARGET_FILE:dwarf_reader>]]
    COMMAND_ERROR_IS_FATAL ANY)")
endif()

install(DIRECTORY cells DESTINATION ${course} PATTERN .cache EXCLUDE)
# Not exercises/, which may be filled in: `grader init` starts from each cell's stub.
# A students' copy has no solutions and no docs.
foreach(folder IN ITEMS solutions docs examples scripts .vscode)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder})
    install(DIRECTORY ${folder} DESTINATION ${course} USE_SOURCE_PERMISSIONS
            PATTERN .cache EXCLUDE REGEX "/scripts/(build|build-wheel|wheel-tools.txt)$" EXCLUDE)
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
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
