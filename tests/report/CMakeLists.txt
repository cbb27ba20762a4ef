assay_add_tests(LIBRARIES golden NEEDS assay)

# Debian's own Python, which is the one that has Debian's Selenium.
add_test(NAME report_slow_test
         COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/report_slow_test.py)
set_tests_properties(report_slow_test PROPERTIES LABELS slow
    ENVIRONMENT "ASSAY=${ASSAY_BIN_DIR}/assay;OFFSCREEN=$<TARGET_FILE:run_offscreen>")
