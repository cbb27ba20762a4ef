/// Dear ImGui on Assay's UI plugin. Copy this pair of files into your project.
#pragma once

#include <assay/ui.h>
#include <imgui.h>

#include <vector>

/// An ImGui context whose frames the backend draws. It must be destroyed before the backend.
class AssayImGui {
  public:
    AssayImGui() = default;
    AssayImGui(const AssayImGui &) = delete;
    AssayImGui &operator=(const AssayImGui &) = delete;
    ~AssayImGui();

    /// Creates the context, its font texture and the plugin.
    assay_status open(assay_backend *backend);

    /// Call it before each frame's ImGui calls; assay_backend_render ends the frame, drawn or not.
    void begin_frame(float seconds_since_last);

    /// What ImGui::Image takes to show a texture, or a target's.
    static ImTextureID texture_id(assay_texture texture);

  private:
    assay_status end_frame();

    assay_backend *backend_ = nullptr;
    assay_ui *ui_ = nullptr;
    ImGuiContext *context_ = nullptr;
    assay_texture font_ = {};
    std::vector<assay_ui_command> commands_;
};
