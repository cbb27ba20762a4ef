foreach(name keys_test mutation_slow_test)
    add_custom_target(schema_${name} DEPENDS assay confetti stamps)
    add_test(NAME schema_${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
    set_tests_properties(schema_${name} PROPERTIES ENVIRONMENT
        "TEST_ASSAY=$<TARGET_FILE:assay>;TEST_CONFETTI=$<TARGET_FILE:confetti>;TEST_STAMPS=$<TARGET_FILE:stamps>")
endforeach()
set_tests_properties(schema_mutation_slow_test PROPERTIES LABELS slow)
