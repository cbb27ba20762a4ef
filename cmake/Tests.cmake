# How a folder of tests/ becomes CTest cases.

pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# assay_add_tests(LIBRARIES layer [library...] [NEEDS target...])
# One cmocka program and CTest case per *_test.c in the current folder, named after its path:
# tests/raster/clip_test.c is raster_clip_test. The folder's other C files are linked into each.
# Tests see the private headers of the first library. NEEDS names what they run or load.
# A *_slow_test.c is labelled `slow`, and runs only under `./dev test --full`.
function(assay_add_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "LIBRARIES;NEEDS")
    file(RELATIVE_PATH prefix ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${prefix} prefix)
    file(GLOB tests CONFIGURE_DEPENDS *_test.c)
    file(GLOB helpers CONFIGURE_DEPENDS *.c)
    list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
    list(GET arg_LIBRARIES 0 layer)

    set(common ${prefix}_tests)
    add_library(${common} INTERFACE)
    target_link_libraries(${common} INTERFACE ${arg_LIBRARIES} test_support)
    target_include_directories(${common} INTERFACE $<TARGET_PROPERTY:${layer},INCLUDE_DIRECTORIES>)
    if(helpers)
        add_library(${prefix}_helpers STATIC ${helpers})
        target_link_libraries(${prefix}_helpers PUBLIC ${common})
        set(common ${prefix}_helpers)
    endif()

    foreach(source IN LISTS tests)
        cmake_path(GET source STEM stem)
        set(name ${prefix}_${stem})
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE ${common})
        if(arg_NEEDS)
            add_dependencies(${name} ${arg_NEEDS})
        endif()
        add_test(NAME ${name} COMMAND ${name})
        if(stem MATCHES "_slow_test$")
            set_tests_properties(${name} PROPERTIES LABELS slow)
        elseif(name IN_LIST ASSAY_THREADED_TESTS)
            set_tests_properties(${name} PROPERTIES LABELS threaded)
        elseif(name IN_LIST ASSAY_SWEEP_TESTS)
            set_tests_properties(${name} PROPERTIES LABELS sweep)
        endif()
    endforeach()
endfunction()

# assay_add_fuzzer(NAME LIBRARIES layer [library...] [SEEDS file...])
# NAME.c is a libFuzzer target. A build with the sanitizer fuzzer-no-link links it, and runs it
# briefly as a test; other builds only compile it. `./dev fuzz` runs it for longer.
function(assay_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SEEDS")
    if(ASSAY_SANITIZE MATCHES fuzzer)
        set(folder ${PROJECT_BINARY_DIR}/fuzz)
        add_executable(${name} ${name}.c)
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
        add_dependencies(fuzzers ${name})

        # With no corpus to add to, every run of the test starts from the same inputs.
        if(NOT arg_SEEDS)
            set(arg_SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/seeds/bytes.txt)
        endif()
        list(JOIN arg_SEEDS , seeds)
        file(WRITE ${folder}/${name}.seeds ${seeds})
        list(LENGTH arg_SEEDS runs)
        math(EXPR runs "${runs} + 40")
        add_test(NAME ${name} WORKING_DIRECTORY ${folder}
                 COMMAND ${name} -seed=1 -runs=${runs} -seed_inputs=@${name}.seeds)
    else()
        add_library(${name} OBJECT ${name}.c)
    endif()
    list(GET arg_LIBRARIES 0 layer)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests
                                               $<TARGET_PROPERTY:${layer},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${name} PRIVATE TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()
add_custom_target(fuzzers)
