// A tiny entity store that draws through FrameData, with no scene graph.
//
//     entities OUT.png
//
// It bounces some tiles for a second, saves the last frame, and picks at one of them.
#include <assay/image.h>
#include <assay/random.h>
#include <assay/sprite.h>
#include <fakegl/driver.h>

#include <stdio.h>

enum {
    WIDTH = 160,
    HEIGHT = 120,
    ENTITIES = 48,
    FRAMES = 60,
};

/// An entity is an index into these.
typedef struct world {
    assay_vec2 position[ENTITIES], velocity[ENTITIES];
    assay_color color[ENTITIES];
    uint32_t depth[ENTITIES]; ///< nearer ones are larger, and painted later
} world;

typedef struct engine {
    assay_error error;
    assay_device *device;
    assay_resources *resources;
    assay_backend *backend;
    assay_frame *frame;
    assay_sprite tile;
} engine;

static void populate(world *w) {
    assay_random random = {1};
    for (int e = 0; e < ENTITIES; e++) {
        w->position[e].x = assay_random_range(&random, 0, WIDTH);
        w->position[e].y = assay_random_range(&random, 0, HEIGHT);
        w->velocity[e].x = assay_random_range(&random, -2, 2);
        w->velocity[e].y = assay_random_range(&random, -2, 2);
        w->depth[e] = assay_random_below(&random, 4);
        w->color[e] =
            (assay_color){(uint8_t)(60 + 60 * w->depth[e]), (uint8_t)(80 + 3 * e), 220, 255};
    }
}

static void bounce(float *position, float *velocity, float limit) {
    *position += *velocity;
    if (*position < 0 || *position > limit)
        *velocity = -*velocity;
}

static void update(world *w) {
    for (int e = 0; e < ENTITIES; e++) {
        bounce(&w->position[e].x, &w->velocity[e].x, WIDTH);
        bounce(&w->position[e].y, &w->velocity[e].y, HEIGHT);
    }
}

/// All that a client does: add a view, and draw into its list. The backend sorts and batches.
static assay_status extract(const world *w, engine *to, assay_draw_list **view) {
    const assay_view_desc desc = {"world", .clear = true, .clear_color = {16, 24, 40, 255}};
    assay_frame_reset(to->frame);
    ASSAY_TRY(assay_frame_add_view(to->frame, &desc, view));
    for (uint32_t e = 0; e < ENTITIES; e++) {
        const float size = (float)(2 + w->depth[e]);
        const assay_placement placement = {
            .transform = assay_affine_compose(w->position[e], 0, (assay_vec2){size, size}),
            .tint = w->color[e],
            .user_data = e,
            .snap = ASSAY_SNAP_POSITION,
        };
        assay_list_set_order(*view, w->depth[e]);
        ASSAY_TRY(assay_list_draw(*view, &to->tile.drawable, &placement));
    }
    return ASSAY_OK;
}

static assay_status start(engine *e) {
    static const uint8_t texels[] = {0,   160, 160, 0,   160, 255, 255, 160,
                                     160, 255, 255, 160, 0,   160, 160, 0};
    const assay_device_desc device = {.get_proc_address = fakegl_get_proc_address,
                                      .width = WIDTH,
                                      .height = HEIGHT,
                                      .error = &e->error};
    ASSAY_TRY(assay_device_create(&device, &e->device));
    ASSAY_TRY(assay_resources_create(e->device, &e->resources));
    ASSAY_TRY(assay_backend_create(&(assay_backend_desc){e->resources, &assay_sprite_binding, 1},
                                   &e->backend));
    ASSAY_TRY(assay_frame_create(e->backend, &e->frame));
    e->tile = (assay_sprite){.drawable.type = &assay_sprite_class, .anchor = {0.5f, 0.5f}};
    const assay_texture_desc texture = {
        "tile", 4, 4, ASSAY_FORMAT_ALPHA8, texels, .filter = ASSAY_FILTER_NEAREST};
    return assay_texture_create(e->resources, &texture, &e->tile.texture);
}

static void stop(engine *e) {
    assay_frame_destroy(e->frame);
    assay_backend_destroy(e->backend);
    assay_resources_destroy(e->resources);
    assay_device_destroy(e->device);
}

static assay_status run(engine *e, const char *path) {
    world w;
    assay_draw_list *view = NULL;
    populate(&w);
    ASSAY_TRY(start(e));
    for (int frame = 0; frame < FRAMES; frame++) {
        update(&w);
        ASSAY_TRY(extract(&w, e, &view));
        ASSAY_TRY(assay_backend_render(e->backend, e->frame));
    }
    const assay_backend_counters *counters = assay_backend_last_frame(e->backend);
    printf("%d entities in %d batch\n", (int)counters->submitted_nodes, (int)counters->batches);

    assay_pick pick;
    ASSAY_TRY(assay_backend_pick(e->backend, view, (int32_t)w.position[0].x,
                                 (int32_t)w.position[0].y, &pick));
    if (pick.hit)
        printf("entity %u is on top where entity 0 is\n", pick.user_data);

    static uint8_t pixels[HEIGHT * WIDTH * 4];
    ASSAY_TRY(assay_device_read_pixels(e->device, ASSAY_ALPHA_STRAIGHT, pixels, sizeof pixels));
    return assay_image_save(path, &(assay_image){WIDTH, HEIGHT, pixels}, &e->error);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: entities OUT.png\n", stderr);
        return 2;
    }
    engine e = {0};
    const assay_status status = run(&e, argv[1]);
    if (status != ASSAY_OK)
        fprintf(stderr, "entities: %s\n", e.error.message);
    stop(&e);
    return status != ASSAY_OK;
}
