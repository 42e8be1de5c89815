find_package(doctest CONFIG REQUIRED)  # 2.4

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(ods-tests main.cpp ${test_sources})
target_link_libraries(ods-tests PRIVATE ods_test_support doctest::doctest)
# Optimising the tests takes longer than running them.
target_compile_options(ods-tests PRIVATE -O0)
# clang warns of doctest 2.4's own code.
target_compile_options(ods-tests PRIVATE "$<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions;-Wno-cpp>")
ods_unity_groups(ods-tests "core|io|dbt|select|analysis|audit|sql|warehouse")
target_precompile_headers(ods-tests PRIVATE ${ODS_COMMON_HEADERS})
add_test(NAME library COMMAND ods-tests)
