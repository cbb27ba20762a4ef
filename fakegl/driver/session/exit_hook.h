// What the session asks of the preloaded library that is built from fakegl/exit.c.
#pragma once

/// Has `on_exit` called with the status when the process leaves by _exit, _Exit or quick_exit.
/// The function is NULL unless that library is loaded.
__attribute__((weak, visibility("default"))) void assay_exit_listen(void (*on_exit)(int status));
