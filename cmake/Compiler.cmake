# Language, warnings, and the code generation flags that the pixel contract rests on.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
    # The type is the other project's to choose, but an unoptimised GPU is many times slower.
    add_compile_options(-O2)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

# The build tree has the layout of an installed one, so `assay` finds its files the same way.
set(ASSAY_BIN_DIR ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(ASSAY_LIB_DIR ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(ASSAY_DROP_IN_DIR ${ASSAY_LIB_DIR}/assay)
file(RELATIVE_PATH ASSAY_BIN_TO_LIB ${ASSAY_BIN_DIR} ${ASSAY_LIB_DIR})
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/.." "$ORIGIN/${ASSAY_BIN_TO_LIB}")

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
    -ffp-contract=off    # a fused multiply-add rounds once, and only some machines have it
    -fno-math-errno      # lets sqrt be the IEEE instruction
    -fno-strict-aliasing # texels and vertices are read through many types
    -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wundef -Wvla -Wformat=2
    -Wno-format-nonliteral -Wimplicit-fallthrough -Wwrite-strings -Wno-missing-field-initializers
    -Wno-psabi
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(ASSAY_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
if(ASSAY_SANITIZE)
    add_compile_options(-fsanitize=${ASSAY_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${ASSAY_SANITIZE})
    # Instrumented code takes three times as long to compile at -O1 as at -O0. Only the layers that
    # loop over pixels win that back when they run, and no fuzzer learns from what they compare.
    string(JOIN $<SEMICOLON> per_pixel raster assay_base assay_formats)
    set(per_pixel $<IN_LIST:$<TARGET_PROPERTY:NAME>,${per_pixel}>)
    add_compile_options($<${per_pixel}:-O1>)
    if(ASSAY_SANITIZE MATCHES fuzzer)
        add_compile_options($<${per_pixel}:-fno-sanitize-coverage=trace-cmp>)
    endif()
endif()

# The instruction sets that every kernel is built for. src/base/isa.c tests for the same features.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    set(ASSAY_ISAS portable avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    set(ASSAY_ISAS portable neon)
else()
    message(FATAL_ERROR "Assay runs on x86-64 and arm64, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()
set(ASSAY_FLAGS_avx2 -mavx2 -mbmi -mbmi2 -mf16c -mpopcnt)
set(ASSAY_FLAGS_avx512 ${ASSAY_FLAGS_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)

# With checks inlined at every access, the kernels alone take minutes to compile. AddressSanitizer
# still sees each access, and the undefined arithmetic is still caught.
if(ASSAY_SANITIZE MATCHES address AND CMAKE_C_COMPILER_ID STREQUAL Clang)
    foreach(isa IN LISTS ASSAY_ISAS)
        list(APPEND ASSAY_FLAGS_${isa} -fsanitize-address-outline-instrumentation
             -fno-sanitize-address-use-after-scope
             -fno-sanitize=fuzzer-no-link,alignment,null,object-size,pointer-overflow)
    endforeach()
endif()
