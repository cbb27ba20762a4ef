# Script: writes the file INPUT to the header OUTPUT, as a NUL-ended array named after it.
cmake_path(GET INPUT FILENAME name)
string(MAKE_C_IDENTIFIER ${name} symbol)
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE ${OUTPUT} "#pragma once\nstatic const char ${symbol}[] = {${bytes}0};\n")
