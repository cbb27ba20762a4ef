// Keeps the paths in a fuzzer's input from reaching the rest of the machine.
//
// Every asset is found through assay_path_beside(), which the linker routes here. A path leads to
// the file of the same name among the seeds and the golden scenes, or to the input itself.
#include "base/file.h"
#include "base/text.h"
#include "support/test.h"

#include <stdlib.h>

#define SEEDS TEST_SOURCE_DIR "/tests/fuzz/seeds"

int LLVMFuzzerInitialize(int *count, char ***words);
char *__wrap_assay_path_beside(const char *file, const char *written);

static assay_paths neighbours;
static const char *scratch;

int LLVMFuzzerInitialize(int *count, char ***words) {
    (void)count, (void)words;
    scratch = test_path("");
    if (assay_folder_list(SEEDS, "", &neighbours, NULL) != ASSAY_OK ||
        assay_folder_list(TEST_SOURCE_DIR "/golden/scenes", "", &neighbours, NULL) != ASSAY_OK)
        abort();
    return 0;
}

char *__wrap_assay_path_beside(const char *file, const char *written) {
    (void)file;
    const char *name = assay_path_name(written);
    for (size_t i = 0; i < neighbours.count; i++)
        if (strcmp(name, assay_path_name(neighbours.items[i])) == 0)
            return assay_copy_string(neighbours.items[i]);
    return assay_format("%s%s", scratch, name);
}
