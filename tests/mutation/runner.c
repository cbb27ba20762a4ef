// Answers the questions of mutate.py, each in a process of its own. A question is a line of JSON:
//
//   mutant     the id of a mutant in C, or
//   shader     the text of a shader, and what to put in its place
//   play       a scene file, whose pictures are hashed, or
//   certify    the name of a renderer, whose first failed check is wanted
//   without    a check to leave out
#include "mutant.h"

#include "assay/certify.h"
#include "assay/fake_driver.h"
#include "assay/model_extension.h"
#include "assay/particles.h"
#include "assay/renderer.h"
#include "assay/tilemap.h"
#include "formats/json_file.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    MAX_MUTANTS = 1 << 20,
    /// A mutant that is run more often than this is in a loop without end.
    MAX_HITS = 30000000,
    MAX_PROCESSOR_SECONDS = 5,
    MAX_EXTENSIONS = 8,
};

static const rlim_t max_memory = (rlim_t)2 << 30;

extern const assay_module_entry confetti_module, stamps_module;

static uint32_t chosen, hits;
static bool reached[MAX_MUTANTS];
static const char *original_shader, *mutated_shader;
static json_t *shaders_used; ///< as the keys of an object

bool mutant_is_chosen(uint32_t id) {
    reached[id] = true;
    if (id == chosen && ++hits > MAX_HITS)
        abort();
    return id == chosen;
}

static const char *mutate_shader(const char *source) {
    if (source)
        json_object_set(shaders_used, source, json_true());
    const char *found = source && original_shader ? strstr(source, original_shader) : NULL;
    return found ? assay_format("%.*s%s%s", (int)(found - source), source, mutated_shader,
                                found + strlen(original_shader))
                 : source;
}

assay_status __real_assay_program_create(assay_device *device, const assay_program_desc *desc,
                                         assay_program **program);
assay_status __wrap_assay_program_create(assay_device *device, const assay_program_desc *desc,
                                         assay_program **program);

assay_status __wrap_assay_program_create(assay_device *device, const assay_program_desc *desc,
                                         assay_program **program) {
    assay_program_desc mutated = *desc;
    mutated.vertex_source = mutate_shader(desc->vertex_source);
    mutated.fragment_source = mutate_shader(desc->fragment_source);
    return __real_assay_program_create(device, &mutated, program);
}

static void list_extensions(const assay_extension *list[MAX_EXTENSIONS]) {
    const assay_extension *const all[MAX_EXTENSIONS] = {
        &assay_core_extension,  &assay_particles_extension, &assay_tilemap_extension,
        &assay_model_extension, confetti_module.extension,  stamps_module.extension};
    memcpy(list, all, sizeof all);
}

static assay_status hash_frames(assay_player *player, uint64_t *hash) {
    while (!assay_player_finished(player)) {
        const assay_played_frame *frame;
        const assay_image *image;
        ASSAY_TRY(assay_player_step(player, &frame));
        if (frame->skipped)
            continue;
        ASSAY_TRY(assay_player_pixels(player, &image));
        *hash =
            XXH3_64bits_withSeed(image->pixels, (size_t)image->width * image->height * 4, *hash);
    }
    return ASSAY_OK;
}

static json_t *list_reached(void) {
    json_t *list = json_array();
    for (uint32_t id = 0; !chosen && id < MAX_MUTANTS; id++) {
        if (reached[id])
            json_array_append_new(list, json_integer(id));
    }
    return list;
}

static json_t *play(const char *path) {
    assay_error error = {0};
    const assay_extension *extensions[MAX_EXTENSIONS];
    list_extensions(extensions);
    assay_player_desc desc = {.path = path, .extensions = extensions, .error = &error};
    assay_player *player = NULL;
    uint64_t hash = 0;
    assay_status status = assay_fake_driver_open(
        &(fakegl_driver_desc){.error = &error, .threads = 1, .strict = true}, &desc.driver);
    if (status == ASSAY_OK)
        status = assay_player_open(&desc, &player);
    if (status == ASSAY_OK)
        status = hash_frames(player, &hash);
    if (status != ASSAY_OK)
        return json_pack("{so sb}", "error", assay_json_text(error.message), "does_not_compile",
                         status == ASSAY_ERROR_SHADER);
    assay_player_close(player);
    return json_pack("{sf sI sI so so}", "seconds", (double)clock() / CLOCKS_PER_SEC, "pictures",
                     (json_int_t)(hash >> 1), "findings",
                     (json_int_t)fakegl_driver_finding_count(assay_fake_driver_gpu(&desc.driver)),
                     "reached", list_reached(), "shaders",
                     chosen || original_shader ? json_object() : shaders_used);
}

static const assay_specimen *find_specimen(const char *renderer) {
    const assay_extension *extensions[MAX_EXTENSIONS];
    list_extensions(extensions);
    for (size_t i = 0; extensions[i]; i++) {
        for (const assay_specimen *const *each = extensions[i]->specimens; *each; each++) {
            if (!strcmp((*each)->binding->type->name, renderer))
                return *each;
        }
    }
    return NULL;
}

static json_t *certify(const char *renderer, const char *without) {
    assay_error error;
    assay_certify_desc desc = {find_specimen(renderer), .error = &error};
    for (uint32_t i = 0; assay_rule_at(i); i++) {
        assay_certificate *certificate;
        desc.only = assay_rule_at(i)->name;
        if (without && !strcmp(desc.only, without))
            continue;
        if (assay_certify(&desc, &certificate) != ASSAY_OK)
            return json_pack("{so}", "error", assay_json_text(error.message));
        if (!assay_certificate_passed(certificate))
            return json_pack("{ss}", "failed", desc.only);
        assay_certificate_destroy(certificate);
    }
    return json_pack("{sn}", "failed");
}

static _Noreturn void answer(const char *line) {
    json_t *question = json_loads(line, 0, NULL);
    const char *scene = NULL, *renderer = NULL, *without = NULL;
    int mutant = 0;
    if (json_unpack(question, "{s?i s?[ss] s?s s?s s?s}", "mutant", &mutant, "shader",
                    &original_shader, &mutated_shader, "play", &scene, "certify", &renderer,
                    "without", &without) != 0)
        _exit(EXIT_FAILURE);
    chosen = (uint32_t)mutant;
    shaders_used = json_object();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_PROCESSOR_SECONDS, MAX_PROCESSOR_SECONDS});
    setrlimit(RLIMIT_AS, &(struct rlimit){max_memory, max_memory});
    json_dumpf(scene ? play(scene) : certify(renderer, without), stdout, JSON_COMPACT);
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

/// An empty line is the answer of a process that died.
int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        const pid_t child = fork();
        if (child == 0)
            answer(line);
        if (child < 0 || waitpid(child, NULL, 0) < 0)
            return EXIT_FAILURE;
        puts("");
        fflush(stdout);
    }
    free(line);
    return EXIT_SUCCESS;
}
