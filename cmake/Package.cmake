# What users get: the CMake package, pkg-config files and the .deb.

include(CMakePackageConfigHelpers)
include(cmake/AssayScenes.cmake)

# The engine's layers share one library. Each has a target, so that a project says which it uses.
foreach(layer device render scene canvas ui drawables model app)
    add_library(assay_${layer}_layer INTERFACE)
    add_library(Assay::${layer} ALIAS assay_${layer}_layer)
    target_link_libraries(assay_${layer}_layer INTERFACE assay_shared)
    set_target_properties(assay_${layer}_layer PROPERTIES EXPORT_NAME ${layer})
    install(TARGETS assay_${layer}_layer EXPORT AssayTargets)
endforeach()
add_executable(Assay::assay ALIAS assay)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Assay)
write_basic_package_version_file(AssayConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT AssayTargets NAMESPACE Assay:: DESTINATION ${package_dir})
install(FILES cmake/AssayConfig.cmake cmake/AssayScenes.cmake
              ${PROJECT_BINARY_DIR}/AssayConfigVersion.cmake DESTINATION ${package_dir})

# One pkg-config file per shared library, with paths that follow the prefix wherever it is moved.
set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH to_include ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_property(shared_libraries GLOBAL PROPERTY ASSAY_SHARED_LIBRARIES)
foreach(library IN LISTS shared_libraries)
    get_target_property(stem ${library} OUTPUT_NAME)
    get_target_property(dependencies ${library} INTERFACE_LINK_LIBRARIES)
    set(requires)
    foreach(other IN LISTS shared_libraries)
        if(other IN_LIST dependencies)
            get_target_property(other_stem ${other} OUTPUT_NAME)
            string(APPEND requires " ${other_stem}")
        endif()
    endforeach()
    configure_file(cmake/library.pc.in pkgconfig/${stem}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${stem}.pc
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/assay)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/assay)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_NAME assay)
    set(CPACK_PACKAGE_CONTACT "The Assay maintainers")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    # The SDK's headers include those of EGL and GLES, and the text of maps is set in DejaVu.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl-dev, libgles-dev, fonts-dejavu-core, fonts-dejavu-extra")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS OFF)
    include(CPack)
endif()
