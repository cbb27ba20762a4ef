// A libGL.so.1 for piglit alone, whose programs look up even OpenGL ES functions through GLX.
#include "fakegl/driver.h"

ASSAY_API fakegl_proc glXGetProcAddressARB(const char *name);

fakegl_proc glXGetProcAddressARB(const char *name) {
    return fakegl_get_proc_address(name);
}
