// A library that breaks a rule of GL to no ill effect, as toolkits do.
#include "toolkit.h"

#include <GLES3/gl3.h>

void toolkit_begin_frame(void) {
    glEnable(GL_TEXTURE_2D);
    glDisable(GL_BLEND);
}
