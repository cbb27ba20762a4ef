// What libtoolkit offers.
#pragma once

__attribute__((visibility("default"))) void toolkit_begin_frame(void);
