# assay_add_scene_tests(SCENES file... [PREFIX text] [EXTENSIONS module-target...])
#
# Makes a CTest case of each scene file, named PREFIX and then its path less the suffix. Golden
# files among SCENES are passed over, so a glob of *.json will do. Each case leaves its
# report in assay-report/<name> below the current build folder.
function(assay_add_scene_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "PREFIX" "SCENES;EXTENSIONS")
    list(FILTER arg_SCENES EXCLUDE REGEX "\\.expected\\.json$")
    if(NOT arg_SCENES)
        message(FATAL_ERROR "assay_add_scene_tests: SCENES names no scene file")
    endif()
    set(options)
    foreach(module IN LISTS arg_EXTENSIONS)
        list(APPEND options --extension $<TARGET_FILE:${module}>)
    endforeach()
    foreach(scene IN LISTS arg_SCENES)
        cmake_path(ABSOLUTE_PATH scene)
        cmake_path(RELATIVE_PATH scene)
        cmake_path(REMOVE_EXTENSION scene LAST_ONLY OUTPUT_VARIABLE name)
        add_test(NAME "${arg_PREFIX}${name}" WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                 COMMAND Assay::assay check "${scene}" ${options}
                         --report "${CMAKE_CURRENT_BINARY_DIR}/assay-report/${name}")
    endforeach()
endfunction()
