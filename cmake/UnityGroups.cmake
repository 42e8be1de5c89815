# With -DCMAKE_UNITY_BUILD=ON, compiles each folder of a target as one file, so that headers are read once.
# clang's analyzer looks into included sources only if the file that includes them is named UnifiedSource.
function(ods_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "/.*\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${name})
  endforeach()
endfunction()
