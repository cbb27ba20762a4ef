pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET sdl2)
add_executable(sdl_pendulum main.c)
target_link_libraries(sdl_pendulum PRIVATE PkgConfig::sdl2)
