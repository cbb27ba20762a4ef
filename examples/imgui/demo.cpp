// Dear ImGui's demo window, drawn by Assay.
//
//     imgui_demo OUT.png [faults|system]
//
// With `faults`, one frame is not acquired and the context is lost in the middle of another, and
// the picture is the same. With `system` it is drawn by the system's driver.
#include "assay_imgui.h"

#include <assay/image.h>
#include <fakegl/record.h>

#include <cstdio>
#include <string>

namespace {

constexpr uint32_t width = 400, height = 300;
constexpr int frames = 6;

struct Engine {
    assay_error error = {};
    fakegl_driver *driver = nullptr;
    assay_device *device = nullptr;
    assay_resources *resources = nullptr;
    assay_backend *backend = nullptr;
    assay_frame *frame = nullptr;

    assay_status open(bool system) {
        assay_device_desc desc = {};
        desc.width = width;
        desc.height = height;
        desc.error = &error;
        if (!system) {
            ASSAY_TRY(fakegl_driver_create(nullptr, &driver));
            desc.get_proc_address = fakegl_get_proc_address;
            desc.display = fakegl_driver_display(driver);
        }
        ASSAY_TRY(assay_device_create(&desc, &device));
        ASSAY_TRY(assay_resources_create(device, &resources));
        const assay_backend_desc no_renderers = {resources};
        ASSAY_TRY(assay_backend_create(&no_renderers, &backend));
        return assay_frame_create(backend, &frame);
    }

    /// Returns how many findings the driver had in the end, leaks among them.
    size_t close() const {
        assay_frame_destroy(frame);
        assay_backend_destroy(backend);
        assay_resources_destroy(resources);
        assay_device_destroy(device);
        const size_t findings = driver ? fakegl_driver_finding_count(driver) : 0;
        fakegl_driver_destroy(driver);
        return findings;
    }
};

assay_status draw_frame(Engine &engine, AssayImGui &imgui) {
    const char *const title = "Dear ImGui Demo";
    imgui.begin_frame(1.0f / 60);
    ImGui::ShowDemoWindow();
    ImGui::SetWindowPos(title, {10, 10});
    ImGui::SetWindowSize(title, {width - 20, height - 20});
    ImGui::Begin(title);
    ImGui::GetStateStorage()->SetBool(ImGui::GetID("Window options"), true);
    ImGui::End();

    assay_view_desc view = {};
    view.clear = true;
    view.clear_color = {115, 140, 153, 255};
    assay_draw_list *list;
    assay_frame_reset(engine.frame);
    ASSAY_TRY(assay_frame_add_view(engine.frame, &view, &list));
    return assay_backend_render(engine.backend, engine.frame);
}

assay_status run(Engine &engine, const char *path, const std::string &mode) {
    ASSAY_TRY(engine.open(mode == "system"));
    AssayImGui imgui;
    ASSAY_TRY(imgui.open(engine.backend));
    // ImGui places its smooth fringes with the processor's estimate of a square root, which
    // differs between makers. Without them the picture is the same everywhere.
    ImGui::GetStyle().AntiAliasedLines = false;
    ImGui::GetStyle().AntiAliasedFill = false;
    for (int frame = 0; frame < frames; frame++) {
        fakegl_faults faults = {};
        faults.fail_acquires = frame == 2;
        faults.lose_at_call = frame == 3 ? 20 : 0;
        if (mode == "faults")
            fakegl_driver_set_faults(engine.driver, &faults);
        ASSAY_TRY(draw_frame(engine, imgui));
        if (assay_backend_last_frame(engine.backend)->skipped != ASSAY_SKIP_NONE)
            std::printf("frame %d was skipped\n", frame);
    }
    std::vector<uint8_t> pixels(size_t{width} * height * 4);
    ASSAY_TRY(assay_device_read_pixels(engine.device, ASSAY_ALPHA_STRAIGHT, pixels.data(),
                                       pixels.size()));
    const assay_image image = {width, height, pixels.data()};
    return assay_image_save(path, &image, &engine.error);
}

} // namespace

int main(int argc, char **argv) {
    const std::string mode = argc == 3 ? argv[2] : "";
    if (argc != 2 && mode != "faults" && mode != "system") {
        std::fputs("usage: imgui_demo OUT.png [faults|system]\n", stderr);
        return 2;
    }
    Engine engine;
    const assay_status status = run(engine, argv[1], mode);
    if (status != ASSAY_OK)
        std::fprintf(stderr, "imgui_demo: %s\n", engine.error.message);
    const size_t findings = engine.close();
    if (findings)
        std::fprintf(stderr, "imgui_demo: the driver has %zu findings\n", findings);
    return status != ASSAY_OK || findings;
}
