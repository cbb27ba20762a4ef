/// A driver without its always-on checks, to measure them against.
#pragma once

#include <stdbool.h>

/// While set, GL calls are not locked, counted or checked for dead names, and draws note no ranges
/// and watch no textures. GL's own validation stays. Client-side arrays do not work.
extern bool checks_are_cut;
