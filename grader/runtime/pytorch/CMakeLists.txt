# The bridge to PyTorch is installed as source: cuda_workbook.load compiles it for the user's own
# release. It is one batch, since PyTorch's headers take most of the time.
set(folder lib/cuda-workbook/pytorch)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.hpp *.c *.h)
foreach(file IN LISTS files)
  configure_file(${file} ${PROJECT_BINARY_DIR}/${folder}/${file} COPYONLY)
  if(file MATCHES "\\.cpp$")
    string(APPEND batch "#include \"${file}\"\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${folder}/bridge.cpp CONTENT "${batch}")
install(DIRECTORY ${PROJECT_BINARY_DIR}/${folder}/ DESTINATION ${folder})
