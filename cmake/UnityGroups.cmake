# With -DCMAKE_UNITY_BUILD=ON, compiles a target as a few large files, so that headers are read and templates are
# instantiated fewer times. Each further argument is a pattern for the folders of one file; the rest make another.
# clang's analyzer looks into included sources only if the file that includes them is named UnifiedSource.
function(ods_unity_groups target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "/.*\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource_rest)
  foreach(folders IN LISTS ARGN)
    set(group ${sources})
    list(FILTER group INCLUDE REGEX "(^|/)(${folders})/[^/]*$")
    string(MAKE_C_IDENTIFIER ${folders} name)
    set_source_files_properties(${group} PROPERTIES UNITY_GROUP UnifiedSource_${name})
  endforeach()
endfunction()
