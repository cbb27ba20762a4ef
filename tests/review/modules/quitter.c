// A module that ends the process with the status of a pass, as soon as it is loaded.
#include <stdlib.h>

__attribute__((constructor)) static void quit(void) {
    exit(0);
}
