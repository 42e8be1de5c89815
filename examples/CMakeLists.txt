cmake_minimum_required(VERSION 4.4)
project(ods_example LANGUAGES CXX)

if(NOT TARGET ods::ods)
  find_package(ods REQUIRED)
endif()

add_executable(print-tolerances print_tolerances.cpp)
target_link_libraries(print-tolerances PRIVATE ods::ods)
if(TARGET ods::parquet)
  target_compile_definitions(print-tolerances PRIVATE PARQUET_READER="$<TARGET_FILE:ods::parquet>")
endif()

add_executable(print-due print_due.cpp)
target_link_libraries(print-due PRIVATE ods::ods)
