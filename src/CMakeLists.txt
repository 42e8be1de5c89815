include(${PROJECT_SOURCE_DIR}/cmake/WarehouseTexts.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/WebTexts.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER library_sources EXCLUDE REGEX "^(cli|arrow)/|^io/platform_")
if(APPLE)
  set(platform_source io/platform_macos.cpp)
else()
  set(platform_source io/platform_linux.cpp)
endif()
add_library(ods_library STATIC ${library_sources} ${platform_source})
add_library(ods::ods ALIAS ods_library)
set_target_properties(ods_library PROPERTIES OUTPUT_NAME ods EXPORT_NAME ods POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden)
target_compile_features(ods_library PUBLIC cxx_std_23)
target_include_directories(ods_library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE . ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(ods_library SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR} ${YAML_CPP_INCLUDE_DIR}
                                                      ${ZSTD_INCLUDE_DIR} ${TOMLPLUSPLUS_INCLUDE_DIR})
target_compile_definitions(ods_library PRIVATE ODS_VERSION="${PROJECT_VERSION}"
                                               ODS_PRIVATE_FROM_BIN="${ODS_PRIVATE_FROM_BIN}")
target_link_libraries(ods_library PRIVATE simdjson::simdjson fmt::fmt Threads::Threads
                                          $<BUILD_INTERFACE:date::date> ${YAML_CPP_LIBRARY} ${UTF8PROC_LIBRARY}
                                          ${ZSTD_LIBRARY})

# Most of a file's compile time is in these.
set(ODS_COMMON_HEADERS <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional> <ranges> <set> <span>
                       <string> <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
set(ODS_COMMON_HEADERS ${ODS_COMMON_HEADERS} PARENT_SCOPE)
target_precompile_headers(ods_library PRIVATE ${ODS_COMMON_HEADERS})
ods_unity_groups(ods_library "core|io|read|select" "sql|code|run|warehouse" "gate|history|store|pipeline")
# GCC stops inlining in a file once it has grown by 40%, which a unity file does long before its hot loops are done.
target_compile_options(ods_library PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=100>)
if(ODS_SANITIZE AND CMAKE_BUILD_TYPE STREQUAL Debug)
  # Only here does optimising save the tests more time than it takes.
  target_compile_options(ods_library PRIVATE -O1)
endif()

file(GLOB_RECURSE all_code CONFIGURE_DEPENDS *.cpp *.hpp)
add_custom_command(OUTPUT layers-checked
  COMMAND ${CMAKE_COMMAND} -D SOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers-checked
  DEPENDS ${all_code} ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake
  COMMENT "Checking the direction of dependencies")
target_sources(ods_library PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/layers-checked)

# The library with its inner headers, for the program, the tests and the fuzzers.
add_library(ods_internal INTERFACE)
target_include_directories(ods_internal INTERFACE .)
target_link_libraries(ods_internal INTERFACE ods_library fmt::fmt)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ods ${cli_sources})
set_target_properties(ods PROPERTIES EXPORT_NAME cli)
target_compile_definitions(ods PRIVATE ODS_VERSION="${PROJECT_VERSION}")
ods_unity_groups(ods)
target_precompile_headers(ods PRIVATE ${ODS_COMMON_HEADERS})
target_link_libraries(ods PRIVATE ods_internal CLI11::CLI11 spdlog::spdlog_header_only)

if(ODS_PARQUET)
  include(${PROJECT_SOURCE_DIR}/cmake/Arrow.cmake)
  add_executable(ods-parquet arrow/parquet_main.cpp arrow/column_cursor.cpp ${platform_source})
  add_executable(ods-bucket arrow/bucket_main.cpp arrow/bucket.cpp)
  target_compile_definitions(ods-bucket PRIVATE ODS_ARROW_LIBRARY_SUFFIX="${ODS_ARROW_LIBRARY_SUFFIX}")
  foreach(helper parquet bucket)
    set_target_properties(ods-${helper} PROPERTIES EXPORT_NAME ${helper})
    target_include_directories(ods-${helper} PRIVATE .)
    target_link_libraries(ods-${helper} PRIVATE ods_arrow Threads::Threads)
    add_dependencies(ods ods-${helper})
  endforeach()
endif()
