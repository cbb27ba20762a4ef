// The scene that the tests of reviewing change.
#include "cases.h"

#include "base/file.h"

const char *write_scene(const char *name, uint32_t x, const char *keys) {
    test_write(name,
               test_format("{\"version\": 1, \"size\": [32, 16], \"clear\": \"#000000\", %s"
                           "\"textures\": {\"white\": {\"pattern\": \"checker\", \"size\": 4,"
                           "    \"colors\": [\"#ffffff\", \"#ffffff\"]}},"
                           "\"root\": {\"type\": \"retained\", \"id\": \"all\", \"children\":"
                           "    [{\"type\": \"sprite\", \"id\": \"dot\", \"texture\": \"white\"}]},"
                           "\"frames\": [{\"repeat\": 2},"
                           "    {\"set\": {\"dot\": {\"position\": [%u, 4]}}}]}",
                           keys, x));
    return name;
}

bool exists(const char *name) {
    return assay_path_exists(test_path(name));
}
