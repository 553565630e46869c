# From the bottom up: a component includes only those that it uses.
workbook_component(storage USES PkgConfig::nettle)
workbook_embed_assets(storage)

workbook_component(text OPTIMISE 1 STARTER 1 USES storage PkgConfig::uchardet PkgConfig::utf8proc
                   nlohmann_json::nlohmann_json)
target_include_directories(text SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
# Mustache and JSON are slow to optimise, and templates are few.
set_source_files_properties(text/template.cpp PROPERTIES COMPILE_OPTIONS -O0)

workbook_component(process USES text PkgConfig::seccomp)

workbook_component(ptx OPTIMISE 1 STARTER 1 USES text)

workbook_component(device USES ptx nlohmann_json::nlohmann_json)

workbook_component(sim OPTIMISE 2 STARTER 1 USES device ptx)
# Lets loops over lanes become vector code. None of these changes a result.
target_compile_options(sim PRIVATE -ftree-vectorize -fno-math-errno -fno-trapping-math
                       $<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>)

file(GLOB_RECURSE sim_files CONFIGURE_DEPENDS sim/*)
# Batches follow the layers, so that a new check or instruction leaves arithmetic as it is built.
set_target_properties(sim PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(batch IN ITEMS "base|arithmetic" "program|memory|machine|race|checks" "execution|decode|instructions|[^/]*$")
  set(members ${sim_files})
  list(FILTER members INCLUDE REGEX "/grader/sim/(${batch})")
  string(REGEX MATCH "^[a-z]+" name ${batch})
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${name})
endforeach()
add_custom_command(
  OUTPUT sim_layers.stamp
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR}/sim
          -P ${CMAKE_CURRENT_SOURCE_DIR}/sim/layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch sim_layers.stamp
  DEPENDS ${sim_files}
  COMMENT "Checking that includes inside sim run one way"
  VERBATIM)
target_sources(sim PRIVATE sim_layers.stamp)

workbook_component(gpu USES device ptx process ${CMAKE_DL_LIBS})
add_executable(gpu_worker gpu/worker/main.cpp)
target_link_libraries(gpu_worker PRIVATE gpu)
set_target_properties(gpu_worker PROPERTIES OUTPUT_NAME gpu-worker
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cuda-workbook)

workbook_component(toolchain USES device process text nlohmann_json::nlohmann_json zstd)

workbook_component(runtime FOLDER runtime/server OPTIMISE 1 USES toolchain sim ${CMAKE_DL_LIBS})
add_subdirectory(runtime/client)
# Our own headers of the libraries, for a toolkit that has none.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/runtime/client
     runtime/client/include/*.h)
foreach(header IN LISTS headers)
  configure_file(runtime/client/${header} ${PROJECT_BINARY_DIR}/lib/cuda-workbook/${header} COPYONLY)
endforeach()
install(DIRECTORY runtime/client/include DESTINATION lib/cuda-workbook)

workbook_component(libraries OPTIMISE 1 USES runtime)
target_include_directories(libraries SYSTEM PRIVATE ${KISSFFT_INCLUDE_DIR})
file(GLOB numerics CONFIGURE_DEPENDS libraries/numerics/*.cpp)
set_source_files_properties(${numerics} PROPERTIES COMPILE_OPTIONS "-O2;-ftree-vectorize")

workbook_component(course OPTIMISE 1 STARTER 1 USES text device PkgConfig::yaml PkgConfig::muparser
                   PkgConfig::png PkgConfig::md4c nlohmann_json::nlohmann_json)

workbook_component(grading OPTIMISE 2 STARTER 1 USES course toolchain runtime ${CMAKE_DL_LIBS})

workbook_component(mutation USES grading)

# Only this program links libdw, so that what it makes of a student's DWARF cannot harm the grader.
workbook_component(dwarf USES ptx PkgConfig::dw nlohmann_json::nlohmann_json)
add_executable(dwarf_reader dwarf/main.cpp)
target_link_libraries(dwarf_reader PRIVATE dwarf)
set_target_properties(dwarf_reader PROPERTIES OUTPUT_NAME dwarf-reader
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cuda-workbook)

# To CMake, `debug` is a keyword.
workbook_component(debugging FOLDER debug OPTIMISE 1 USES grading)

workbook_component(backends USES grading sim)

workbook_component(estimate OPTIMISE 2 USES grading)

workbook_component(timing USES backends)

workbook_component(teaching USES grading)

# Marking writes and reads each answer's report and page as JSON, which is slow unless optimised.
workbook_component(report OPTIMISE 1 USES debugging teaching PkgConfig::md4c PkgConfig::pugixml)

workbook_component(page OPTIMISE 1 USES report)

workbook_component(extension OPTIMISE 1 USES page)
add_subdirectory(runtime/pytorch)

workbook_component(classroom USES timing page PkgConfig::archive)

workbook_component(cli USES report backends CLI11::CLI11)
set_source_files_properties(cli/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set_source_files_properties(storage/installation.cpp PROPERTIES
                            COMPILE_DEFINITIONS WORKBOOK_VERSION="${PROJECT_VERSION}")

add_executable(grader cli/main.cpp)
target_link_libraries(grader PRIVATE cli)
# A starter has every command's code, but not the components that only some of them call. It builds
# those before it runs such a command: see cli/starter.cpp.
set(later classroom estimate extension gpu libraries mutation page timing)
if(WORKBOOK_STARTER)
  target_compile_definitions(grader PRIVATE WORKBOOK_STARTER)
  target_compile_definitions(sim PRIVATE WORKBOOK_STARTER)
  add_custom_command(TARGET grader PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DCOMPONENTS=${later}"
            "-DLIBRARIES=$<TARGET_FILE:cli>;$<TARGET_FILE:backends>"
            -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/stubs.ld
            -P ${PROJECT_SOURCE_DIR}/cmake/stub_components.cmake)
  target_link_options(grader PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/stubs.ld)
else()
  target_link_libraries(backends INTERFACE gpu)
  target_link_libraries(cli INTERFACE ${later})
  add_dependencies(grader gpu_worker workbook_attached)
endif()
add_dependencies(grader dwarf_reader workbook_runtime)
set_target_properties(grader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A handout has no tests, since they hold answers.
if(WORKBOOK_TESTS AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  add_subdirectory(tests)
endif()

if(WORKBOOK_FUZZ)
  add_subdirectory(fuzz)
endif()
