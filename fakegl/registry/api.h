// Khronos' types and enumerants, extensions included.
#pragma once

#include <GLES3/gl3.h>

// This one needs the types of the one above.
#include <GLES2/gl2ext.h>
