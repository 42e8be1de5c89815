# Fails the build if a file under SOURCE_DIR includes one of a folder that is not below its own.
cmake_minimum_required(VERSION 4.4)

# Lowest first. Folders that share a line may not use each other.
set(layers
    "core"
    "sql io"
    "select analysis gate arrow"
    "history dbt/read warehouse"
    "audit store"
    "dbt/code"
    "dbt/run"
    "pipeline report"
    "cli")

set(rank 0)
foreach(layer IN LISTS layers)
  separate_arguments(folders UNIX_COMMAND "${layer}")
  foreach(folder IN LISTS folders)
    set(rank_of_${folder} ${rank})
  endforeach()
  math(EXPR rank "${rank} + 1")
endforeach()

set(folder_pattern "(dbt/[a-z]+|[a-z_]+)/")
file(GLOB_RECURSE files RELATIVE ${SOURCE_DIR} ${SOURCE_DIR}/*.cpp ${SOURCE_DIR}/*.hpp)
foreach(file IN LISTS files)
  string(REGEX MATCH "^${folder_pattern}" _ ${file})
  set(own ${CMAKE_MATCH_1})
  if(NOT DEFINED rank_of_${own})
    message(SEND_ERROR "${file} is in no layer. Add its folder to cmake/CheckLayers.cmake")
  endif()
  file(STRINGS ${SOURCE_DIR}/${file} includes REGEX "^#include \"")
  foreach(line IN LISTS includes)
    string(REGEX MATCH "\"${folder_pattern}" _ ${line})
    set(used "${CMAKE_MATCH_1}")
    if(NOT used STREQUAL "ods" AND NOT used STREQUAL own AND NOT "${rank_of_${used}}" LESS "${rank_of_${own}}")
      message(SEND_ERROR "${file} may not have ${line}: ${own} is not above ${used}")
    endif()
  endforeach()
endforeach()
