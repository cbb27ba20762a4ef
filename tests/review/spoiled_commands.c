// Ways to spoil the other commands that judge or write: diff, render, schema, certify and trace.
#include "spoil.h"

#include "base/common.h"

static const spoiling rows[] = {
    {"a diff would replace its input", NULL, "assay diff a.png b.png -o ./a.png", 2, "is an input"},
    {"a diff would replace its input by another name", "ln b.png hard.png",
     "assay diff a.png b.png -o hard.png", 2, "is an input"},
    {"a diff's results would replace its input", NULL, "assay diff a.png b.png --results b.png", 2,
     "is an input"},
    {"a diff would replace a photograph", NULL, "assay diff a.png b.png -o photo.png", 2,
     "is not an image that Assay wrote"},
    {"a diff's report would clear its input",
     "assay diff a.png photo.png --report r || :; mv r/*/0.actual.png r/*/0.expected.png",
     "assay diff r/*/0.expected.png a.png --report r", 2, "is an input"},
    {"a diff cannot start", "assay diff a.png b.png --junit out/j.xml",
     "assay diff a.png . --junit out/j.xml", 2, "is a folder", "grep 'errors=\"1\"' out/j.xml"},
    {"images differ in a linked folder",
     "mkdir x y far; cp a.png x; cp a.png y; cp photo.png far; ln -s ../far x/more",
     "assay diff x y", 1, "failed  more/photo.png"},
    {"a line of text is missing from a large frame",
     "large_frame bare; large_frame full \"$(line_of_text)\"",
     "assay diff full.png bare.png --agree 2d", 1, "failed  bare.png"},
    {"a thin bar is missing from a large frame",
     "large_frame bare; large_frame full '{\"type\": \"sprite\", \"texture\": \"white\", "
     "\"position\": [99, 99], \"scale\": [300, 3]}'",
     "assay diff full.png bare.png --agree 2d", 1, "failed  bare.png"},
    {"a tolerance is given twice", NULL, "assay diff a.png b.png --pixel-budget 0 --pixel-budget 9",
     2, "--pixel-budget is given twice"},

    {"a render would replace its scene", NULL, "assay render a.json -o a.json", 2, "is an input"},
    {"a render would replace its texture",
     "sed -i 's/{\"pattern\".*]}/{\"file\": \"a.png\"}/' a.json", "assay render a.json -o a.png", 2,
     "is an input"},
    {"a render would replace a photograph", NULL, "assay render a.json -o photo.png", 2,
     "is not an image that Assay wrote"},
    {"two frames are asked of one render", NULL, "assay render a.json --frame 0 --frame 1 -o c.png",
     2, "--frame is given twice"},
    {"two tiers are asked of one cost", NULL, "assay cost a.json --tier auto --tier collect", 2,
     "--tier is given twice"},
    {"a schema would replace a scene", NULL, "assay schema -o a.json", 2, "is not a schema"},

    {"a certificate would replace its baseline", NULL,
     "assay certify \"$module\" --check draws --baseline base.json --certificate base.json", 2,
     "is an input"},
    {"a certificate would replace its module", "cp \"$module\" gem.so",
     "assay certify gem.so --check draws --certificate gem.so", 2, "is not a certificate"},
    {"certifying cannot start", "mkdir out; cp base.json out",
     "assay certify absent.so --certificate out/base.json --junit out/j.xml", 2, "absent.so",
     "test ! -e out/base.json; grep 'errors=\"1\"' out/j.xml"},
    {"a renderer of the baseline is gone",
     "sed -i 's/\"renderers\": \\[/& {\"name\": \"opal\", \"checks\": {}},/' base.json",
     "assay certify \"$module\" --check draws --baseline base.json", 1, "failed  opal"},
    {"a module ends the certification", NULL, "assay certify '" TEST_QUITTER "'", 2, "called exit"},
    {"no check applies", NULL, "assay certify \"$module\" --check transform-include", 2,
     "every case was skipped"},
    {"the first of two checks does not exist", NULL,
     "assay certify \"$module\" --check drawz --check draws", 2, "there is no check 'drawz'"},
    {"the first of two renderers does not exist", NULL,
     "assay certify \"$module\" --check draws --renderer opal --renderer gem", 2,
     "no renderer 'opal'"},

    {"a replay would replace a film's frame", "mkdir film; cp photo.png film/frame-0000.png",
     "assay trace replay run.trace -o film", 2, "is not an image that Assay wrote"},
    {"equal traces were both cut short",
     "assay run -- \"$subject\" crash || :; cp assay-run/run.trace cut.trace",
     "assay trace diff cut.trace assay-run/run.trace", 1, "was not finished"},
};

const spoiled_subject spoiled_commands = {
    .functions = SPOIL_FUNCTIONS "subject='" TEST_SUBJECT "' module='" TEST_MODULE "'",
    .make = "scene a 1; assay render a.json -o a.png; cp a.png b.png; foreign_png photo.png\n"
            "assay certify \"$module\" --check draws --certificate base.json\n"
            "assay run -- \"$subject\"; mv assay-run/run.trace .; rm -r assay-run",
    // Each replaces what it wrote itself.
    .command =
        "for round in 1 2; do\n"
        "assay diff a.png b.png -o out/diff.png --report out/r --junit out/j --results out/k\n"
        "assay render a.json -o out/a.png; assay schema -o out/schema.json\n"
        "assay certify \"$module\" --check draws --baseline base.json --certificate out/c\n"
        "assay trace replay run.trace -o out; assay trace diff run.trace run.trace\n"
        "done; rm -r out",
    .rows = rows,
    .row_count = ASSAY_COUNT(rows),
};
