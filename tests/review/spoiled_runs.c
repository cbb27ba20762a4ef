// Ways to spoil a passing `assay run`. The programs are those of tests/run/programs.
#include "spoil.h"

#include "base/common.h"

static const spoiling rows[] = {
    // Pictures and costs.
    {"a run draws a wrong frame", NULL, "check one -- \"$windows\" one wrong=1", 1,
     "pixels differ"},
    {"a run draws more", NULL, "check one -- \"$windows\" one twice=1", 1, "above the ceiling"},
    {"a run lacks the goldens of a frame", "rm one/run.expected.1.png",
     "check one -- \"$windows\" one", 1, "run.expected.1.png is missing"},
    {"a run's goldens are mistyped", NULL, "check oen -- \"$windows\" one", 1, "is missing"},
    {"another run in the folder draws the right frames later", NULL,
     "check one -- sh -c '\"$0\" one wrong=1; env -i \"$1\" run -- \"$0\" one' \"$windows\" "
     "\"$(command -v assay)\"",
     1, "pixels differ"},
    {"a float texel goes from 2 to 500", NULL, "attachments float=500", 1, "should be (2,"},
    {"an integer texel goes from 300 to 70000", NULL, "attachments uint=70000", 1,
     "should be (300,"},
    {"a later attachment changes", NULL, "attachments half=4", 1, "color3"},
    {"depth changes by its least step", NULL, "attachments depth=1", 1, "depth"},
    {"an earlier framebuffer changes", NULL, "attachments byte=10", 1, "target2-color0"},

    // Processes, surfaces and frames that the goldens or the options promise.
    {"the second process no longer runs", NULL, "check two -- \"$windows\" one", 1, "drew nothing"},
    {"a forked child draws a wrong frame", NULL, "check forks -- \"$windows\" forks wrong=2", 1,
     "pixels differ"},
    {"a forked child crashes", NULL, "check forks -- \"$windows\" forks crash", 1, "crashed"},
    {"the second window is wrong", NULL, "check threads -- \"$windows\" threads wrong=2", 1,
     "pixels differ"},
    {"the second window never opens", NULL, "check threads -- \"$windows\" threads only", 1,
     "surface-2"},
    {"a run has fewer frames than its goldens", NULL, "check one -- \"$windows\" one frames=2", 1,
     "were not drawn"},
    {"a run keeps fewer frames than its goldens", NULL, "check one --keep last -- \"$windows\" one",
     1, "were not drawn"},
    {"a run stops short of its frames", NULL, "assay run --frames 4 -- \"$windows\" one", 1,
     "short of --frames 4"},
    {"an update stops short of its frames", NULL,
     "check one --update --frames 3 -- \"$windows\" one frames=2", 1, "short of --frames 3"},
    {"a run ends no frame", NULL, "assay run -- \"$windows\" one frames=0 _exit", 1,
     "no frame ended"},
    {"an update ends no frame", NULL, "check one --update --frame-end finish -- \"$windows\" one",
     1, "no frame ended"},
    {"an update never reaches the driver", NULL, "check one --update -- true", 1, "never reached"},
    {"a pipe hides a crash", NULL, "check one -- sh -c '\"$0\" one crash | cat' \"$windows\"", 1,
     "crashed"},
    {"a pipe hides a crash from an update", NULL,
     "check one --update -- sh -c '\"$0\" one frames=1 crash | cat' \"$windows\"", 1, "crashed"},
    {"a script hides a status", NULL, "check one -- sh -c '\"$0\" one status=4 || :' \"$windows\"",
     1, "status 4"},
    {"the calls before _exit are wrong", NULL, "check one -- \"$windows\" one sample _exit", 1,
     "incomplete-texture"},
    {"the fixed clock is dropped on the way", NULL,
     "check one --fixed-time 60 -- env -u LD_PRELOAD \"$windows\" one", 1, "--fixed-time"},

    // Mistakes that leave the picture as it was.
    {"an object is left behind in every second frame", NULL, "careless frames=20 leak=2", 1,
     "error: leak"},
    {"a long leak ends in quiet frames", NULL, "careless frames=210 leak until=200", 1,
     "error: leak"},
    {"a rejected draw is drained", NULL, "careless drain draw", 1, "glDrawArrays"},
    {"a rejected clear is drained", NULL, "careless drain clear", 1, "glClear"},
    {"a shader does not compile", NULL, "careless shader", 1, "missing_colour"},
    {"an error of one's own hides behind a toolkit's", NULL,
     "mode='--allow gl-error@libtoolkit'; careless toolkit own", 1, "error: gl-error"},
    {"a draw's error hides behind another function's", NULL,
     "mode='--allow gl-error:glEnable'; careless own draw", 1, "error: gl-error"},
    {"a program asks for desktop GL", NULL, "check one --update -- '" TEST_SUBJECT "' desktop", 1,
     "eglBindAPI"},

    // Faults.
    {"a loss at a frame never fires", NULL,
     "assay run --lose-context-at-frame 9 -- \"$windows\" one", 1, "never fired"},
    {"a loss at a call never fires", NULL,
     "assay run --lose-context-at-call 9999 -- \"$windows\" one", 1, "never fired"},
    {"a failed allocation never fires", NULL, "assay run --fail-allocation 99 -- \"$windows\" one",
     1, "never fired"},
    {"the first of two losses never fires", NULL,
     "assay run --lose-context-at-frame 9 --lose-context-at-frame 1 -- \"$windows\" recover", 1,
     "9 never fired"},
    {"two folders of goldens are named", NULL, "check two --golden one -- \"$windows\" one", 2,
     "--golden is given twice"},

    // No answer.
    {"a run hangs", NULL,
     "check one --timeout 0.3 --junit out/j.xml -- sh -c '\"$0\" one; sleep 20' \"$windows\"", 1,
     "timed out", "grep 'timed out' out/j.xml"},
    {"a run is cancelled", NULL,
     "mkdir out; mkfifo out/drawn\n"
     "assay run --golden one --junit out/j.xml -- sh -c '\"$0\" one; : > out/drawn; sleep 20' "
     "\"$windows\" &\n"
     "timeout 60 cat out/drawn; kill $!; wait $!",
     1, "cancelled", "grep cancelled out/j.xml"},
    {"a program cannot start", "check one --junit out/j.xml -- \"$windows\" one",
     "check one --junit out/j.xml -- ./absent", 2, "./absent", "grep 'errors=\"1\"' out/j.xml"},
    {"an empty variable names the program", "check one --junit out/j.xml -- \"$windows\" one",
     "check one --junit out/j.xml -- $unset", 2, "run needs", "grep 'errors=\"1\"' out/j.xml"},

    // Files that the run did not write.
    {"a failing run lies beside an approved frame",
     "mkdir out o; foreign_png o/frame-0001-approved.png", "assay run --out o -- false", 1,
     "status 1"},
    {"a run would replace a film's frame", "mkdir o; foreign_png o/frame-0001.png",
     "assay run --out o -- \"$windows\" one", 2, "o/frame-0001.png: refusing"},
    {"a run's report would replace a page", "echo '<h1>Mine</h1>' > index.html",
     "check one --report . -- \"$windows\" one", 2, "index.html: refusing"},
    {"a run's results would replace its goldens", NULL,
     "check one --results one/run.expected.json -- \"$windows\" one", 2, "refusing"},
    {"a run's JUnit XML would replace its program", "cp \"$windows\" game",
     "check one --junit game -- ./game one", 2, "game: refusing"},
    {"a run would replace the goldens of a scene", "mkdir s; scene s/run 1; assay check s --update",
     "check s --update -- \"$windows\" one", 2, "is a golden of `assay check`"},
    {"a run's stale report is accepted",
     "check one --report out/r -- \"$windows\" one wrong=1 || :; check one --update -- "
     "\"$windows\" one side=8",
     "assay accept out/r", 1, "has changed since"},
    {"a crashed run is accepted", "check one --report out/r -- \"$windows\" one wrong=1 crash || :",
     "assay accept out/r", 1, "refused"},
};

const spoiled_subject spoiled_run = {
    .functions = SPOIL_FUNCTIONS
    "windows='" TEST_CONCURRENT "' offscreen='" TEST_OFFSCREEN "'\n"
    "check() { assay run $mode --golden \"$@\"; }\n"
    "attachments() { check attachments --frame-end finish -- \"$offscreen\" finish \"$@\"; }\n"
    "careless() { assay run $mode -- '" TEST_CARELESS "' \"$@\"; }\n"
    "all() {\n"
    "    for each in one forks threads; do check $each -- \"$windows\" $each; done\n"
    "    check two -- sh -c '\"$0\" one; \"$0\" one' \"$windows\"; attachments\n"
    "}",
    .make = "mode=--update; all",
    .command = "all; careless drain",
    .rows = rows,
    .row_count = ASSAY_COUNT(rows),
};
