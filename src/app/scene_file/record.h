/// A scene as it stands, as a draw record: what a golden image keeps so that a later difference can
/// be traced to a node.
#pragma once

#include "formats/draw_record.h"
#include "scene_file/scene_file.h"

/// Writes the file's keys, views, textures, materials, files and nodes.
assay_status assay_file_write_record(assay_scene_file *file, assay_text *record);

/// Adds the members of an object to a record's latest item, as properties. A nested value gets a
/// key such as "filters[0].sigma".
void assay_record_members(assay_text *record, json_t *object);
