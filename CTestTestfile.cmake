# Lets a bare `ctest` here run the tests of build/.
subdirs(build)
