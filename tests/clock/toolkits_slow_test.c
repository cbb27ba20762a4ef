// Animated programs of real toolkits under --fixed-time, with the settings of the guide. Each
// stores goldens, and must then pass them again and again while other processes crowd the machine.
#include "support/test.h"

#define PROGRAMS TEST_SOURCE_DIR "/tests/clock/programs/"

/// Takes `assay`, a folder for goldens, and the program. The load is twice what the machine can do.
static const char ten_times_under_load[] =
    "assay=$1 goldens=$2; shift 2\n"
    "run() { timeout 120 \"$assay\" run --fixed-time 60 --frames 8 --golden $goldens \"$@\"; }\n"
    "run --update -- \"$@\" || exit\n"
    "for _ in $(seq $((2 * $(nproc)))); do (while :; do :; done) & load=\"$load $!\"; done\n"
    "trap 'kill $load' EXIT\n"
    "for _ in $(seq 10); do run -- \"$@\" || exit; done\n";

#define assert_repeats(name, ...)                                                                  \
    assert_animation(name, test_run("env", "-u", "WAYLAND_DISPLAY", "xvfb-run", "-a", "-s",        \
                                    "-screen 0 128x96x24 -noreset", "sh", "-c",                    \
                                    ten_times_under_load, "sh", TEST_ASSAY, name, __VA_ARGS__))

static void assert_animation(const char *goldens, test_result result) {
    assert_exit(result, 0);
    assert_exit(test_run(TEST_ASSAY, "diff", test_format("%s/run.expected.3.png", goldens),
                         test_format("%s/run.expected.7.png", goldens)),
                1);
}

static void qt_quick_passes_its_own_goldens(void **state) {
    (void)state;
    assert_repeats("qt", "env", "QT_QPA_PLATFORM=xcb", "QT_XCB_GL_INTEGRATION=xcb_egl",
                   "QML_DISABLE_DISK_CACHE=1", "QT_DISABLE_SHADER_DISK_CACHE=1",
                   "/usr/lib/qt5/bin/qmlscene", PROGRAMS "spinner.qml");
}

static void gtk_4_passes_its_own_goldens(void **state) {
    (void)state;
    assert_repeats("gtk", "env", "GDK_DEBUG=gl-gles", "GSK_RENDERER=gl", "GTK_A11Y=none",
                   "/usr/bin/python3", "-B", PROGRAMS "slider.py");
}

static void mpv_passes_its_own_goldens(void **state) {
    (void)state;
    assert_repeats("mpv", "mpv", "--no-config", "--really-quiet", "--vo=gpu",
                   "--gpu-context=x11egl", "--opengl-es=yes",
                   "av://lavfi:testsrc=size=64x48:rate=25");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(qt_quick_passes_its_own_goldens),
        cmocka_unit_test(gtk_4_passes_its_own_goldens),
        cmocka_unit_test(mpv_passes_its_own_goldens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
