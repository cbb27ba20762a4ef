# What users get: the CMake package, pkg-config files and the .deb.

include(CMakePackageConfigHelpers)

get_property(shared_libraries GLOBAL PROPERTY ASSAY_SHARED_LIBRARIES)
if(NOT shared_libraries)
    return()
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Assay)
write_basic_package_version_file(AssayConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT AssayTargets NAMESPACE Assay:: DESTINATION ${package_dir})
install(FILES cmake/AssayConfig.cmake ${PROJECT_BINARY_DIR}/AssayConfigVersion.cmake
        DESTINATION ${package_dir})
