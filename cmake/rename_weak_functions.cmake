# Adds SUFFIX to the name of each inline function and template instance in the static library
# ARCHIVE. The linker keeps the first copy that it meets of such a name, which might otherwise be an
# unoptimised one from another component. Variables keep their names, so each still exists once.
# In nm's output W is such a function, and n names the group of a constructor's variants.
execute_process(
  COMMAND ${NM} --portability ${ARCHIVE}
  COMMAND awk "$2 ~ /^[Wn]$/ && !seen[$1]++ { print $1, $1 \"${SUFFIX}\" }"
  OUTPUT_FILE ${ARCHIVE}.names COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${OBJCOPY} --redefine-syms=${ARCHIVE}.names ${ARCHIVE}
                COMMAND_ERROR_IS_FATAL ANY)
