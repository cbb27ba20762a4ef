# A project that tests with Assay: a CTest case of each scene, and a golden image in a C test.
#   cmake -S . -B build && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.25)
project(Badge LANGUAGES C)

set(ASSAY_GIT_URL "" CACHE STRING "Build Assay from this repository, not from an installed package")
set(ASSAY_GIT_TAG main CACHE STRING "The commit of that repository")
if(ASSAY_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(Assay GIT_REPOSITORY ${ASSAY_GIT_URL} GIT_TAG ${ASSAY_GIT_TAG})
    FetchContent_MakeAvailable(Assay)
elseif(NOT TARGET Assay::app)
    find_package(Assay 0.1 REQUIRED)
endif()

enable_testing()
file(GLOB scenes CONFIGURE_DEPENDS scenes/*.json)
assay_add_scene_tests(SCENES ${scenes})

add_executable(badge_test badge_test.c)
target_link_libraries(badge_test PRIVATE Assay::app Assay::conformance Assay::golden cmocka)
add_test(NAME badge_test COMMAND badge_test WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
