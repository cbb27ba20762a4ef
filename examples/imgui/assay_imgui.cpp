// The adapter: ImGui's frame calls as the plugin's three methods, and its lists as the plugin's.
#include "assay_imgui.h"

static_assert(sizeof(ImDrawVert) == sizeof(assay_ui_vertex) &&
                  sizeof(ImDrawIdx) == sizeof(uint16_t),
              "ImGui's buffers are passed on as they are");

ImTextureID AssayImGui::texture_id(assay_texture texture) {
    return reinterpret_cast<ImTextureID>(texture.id);
}

assay_status AssayImGui::open(assay_backend *backend) {
    backend_ = backend;
    context_ = ImGui::CreateContext();
    ImGui::SetCurrentContext(context_);
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;

    unsigned char *pixels;
    int width, height;
    io.Fonts->GetTexDataAsAlpha8(&pixels, &width, &height);
    const assay_texture_desc font = {"ImGui font", static_cast<uint32_t>(width),
                                     static_cast<uint32_t>(height), ASSAY_FORMAT_ALPHA8, pixels};
    ASSAY_TRY(assay_texture_create(assay_backend_resources(backend), &font, &font_));
    io.Fonts->SetTexID(texture_id(font_));

    const assay_ui_desc desc = {
        backend,
        this,
        [](void *) { ImGui::NewFrame(); },
        [](void *self, assay_ui *) { return static_cast<AssayImGui *>(self)->end_frame(); },
        [](void *self) {
            ImGui::SetCurrentContext(static_cast<AssayImGui *>(self)->context_);
            ImGui::EndFrame();
        },
    };
    return assay_ui_create(&desc, &ui_);
}

AssayImGui::~AssayImGui() {
    if (!context_)
        return;
    assay_ui_destroy(ui_);
    assay_texture_destroy(assay_backend_resources(backend_), font_);
    ImGui::DestroyContext(context_);
}

void AssayImGui::begin_frame(float seconds_since_last) {
    uint32_t width, height;
    assay_device_size(assay_backend_device(backend_), &width, &height);
    ImGui::SetCurrentContext(context_);
    ImGui::GetIO().DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
    ImGui::GetIO().DeltaTime = seconds_since_last;
    assay_ui_begin_frame(ui_);
}

static assay_ui_command command_for(const ImDrawCmd &command) {
    const auto left = static_cast<int32_t>(command.ClipRect.x);
    const auto top = static_cast<int32_t>(command.ClipRect.y);
    return {{left, top, static_cast<int32_t>(command.ClipRect.z) - left,
             static_cast<int32_t>(command.ClipRect.w) - top},
            {reinterpret_cast<uintptr_t>(command.TextureId)},
            command.IdxOffset,
            command.ElemCount,
            command.VtxOffset};
}

assay_status AssayImGui::end_frame() {
    ImGui::SetCurrentContext(context_);
    ImGui::Render();
    const ImDrawData *data = ImGui::GetDrawData();
    for (int i = 0; i < data->CmdListsCount; i++) {
        const ImDrawList *from = data->CmdLists[i];
        commands_.clear();
        for (const ImDrawCmd &command : from->CmdBuffer)
            commands_.push_back(command_for(command));
        const assay_ui_list list = {reinterpret_cast<const assay_ui_vertex *>(from->VtxBuffer.Data),
                                    static_cast<uint32_t>(from->VtxBuffer.Size),
                                    from->IdxBuffer.Data,
                                    static_cast<uint32_t>(from->IdxBuffer.Size),
                                    commands_.data(),
                                    static_cast<uint32_t>(commands_.size())};
        ASSAY_TRY(assay_ui_add_list(ui_, &list));
    }
    return ASSAY_OK;
}
