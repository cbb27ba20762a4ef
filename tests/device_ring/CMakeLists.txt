# The model test must be able to fail, so it also runs on a copy of the ring that never marks a
# slot as read.
set(ring ${PROJECT_SOURCE_DIR}/src/device/ring.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ring})
file(READ ${ring} source)
string(REPLACE "ring->current->read_in = ring->device->frame;" "" source "${source}")
file(CONFIGURE OUTPUT unmarked_ring.c CONTENT "${source}" @ONLY)
add_library(unmarked_ring STATIC ${CMAKE_CURRENT_BINARY_DIR}/unmarked_ring.c)
target_include_directories(unmarked_ring PRIVATE ${PROJECT_SOURCE_DIR}/src/device)
target_link_libraries(unmarked_ring PRIVATE assay_device)
foreach(function create destroy upload consume)
    target_compile_definitions(unmarked_ring PRIVATE assay_ring_${function}=unmarked_ring_${function})
endforeach()

assay_add_tests(LIBRARIES test_engine unmarked_ring)
