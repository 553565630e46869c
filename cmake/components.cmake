# A component is a folder of grader/, built as a library from every source in it.

# No contraction: simulated arithmetic and seeded inputs must round the same on every machine.
add_compile_options(-ffp-contract=off)
# Warnings take time to look for, and a student can do nothing about them.
if(WORKBOOK_WERROR)
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It suspects any look-up by a temporary name, though the result lies in a lasting table.
    add_compile_options(-Wno-dangling-reference)
  endif()
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_options(-Wno-psabi)  # Notes on how GCC 9 passed arguments would fill the screen.
endif()
if(WORKBOOK_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
                      -fno-sanitize-coverage=trace-cmp -O1)
  add_link_options(-fsanitize=address,undefined)
endif()
# Most of a batch's time goes to the libraries' templates, which each batch would compile again.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# workbook_component(NAME [FOLDER dir] [OPTIMISE level] [STARTER level] [USES libraries...])
# Every student builds the grader, and optimising takes three times as long. So a component is
# optimised only as far as its speed is felt, and in a starter only as far as exercises feel it.
function(workbook_component name)
  cmake_parse_arguments(ARG "" "FOLDER;OPTIMISE;STARTER" "USES" ${ARGN})
  if(NOT ARG_FOLDER)
    set(ARG_FOLDER ${name})
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/grader/${ARG_FOLDER}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/grader/${ARG_FOLDER}/(.*/)?(assets/.*|main\\.cpp)$")
  if(NOT sources)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${ARG_USES})
    return()
  endif()
  add_library(${name} STATIC ${sources})
  if(WORKBOOK_STARTER)
    set(ARG_OPTIMISE ${ARG_STARTER})
  endif()
  if(ARG_OPTIMISE)
    target_compile_options(${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O${ARG_OPTIMISE}>)
    add_custom_command(TARGET ${name} POST_BUILD VERBATIM
      COMMAND ${CMAKE_COMMAND} -DARCHIVE=$<TARGET_FILE:${name}> -DSUFFIX=.${name} -DNM=${CMAKE_NM}
              -DOBJCOPY=${CMAKE_OBJCOPY} -P ${PROJECT_SOURCE_DIR}/cmake/rename_weak_functions.cmake)
  endif()
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/grader)
  target_link_libraries(${name} PUBLIC fmt::fmt Threads::Threads ${ARG_USES})
endfunction()

# Every file under a folder named assets/ goes into the program: see storage/assets.hpp.
function(workbook_embed_assets target)
  set(root ${PROJECT_SOURCE_DIR}/grader)
  file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)
  list(FILTER assets INCLUDE REGEX "/assets/")
  list(TRANSFORM assets PREPEND ${root}/ OUTPUT_VARIABLE paths)
  set(table ${CMAKE_CURRENT_BINARY_DIR}/asset_table.cpp)
  add_custom_command(
    OUTPUT ${table}
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DASSETS=${assets}" -DOUTPUT=${table}
            -P ${PROJECT_SOURCE_DIR}/cmake/embed_assets.cmake
    DEPENDS ${paths} ${PROJECT_SOURCE_DIR}/cmake/embed_assets.cmake
    COMMENT "Embedding assets"
    VERBATIM)
  target_sources(${target} PRIVATE ${table})
  set_source_files_properties(${table} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
