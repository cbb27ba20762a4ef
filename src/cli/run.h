/// The parts of `assay run`: its settings, starting the program, and judging what that left.
#pragma once

#include "base/text.h"
#include "fakegl/driver.h"
#include "review.h"
#include "run_goldens.h"
#include "run_keeper.h"
#include "run_kept.h"
#include "run_results.h"

/// The faults that the command line can ask for, each any number of times.
typedef enum cli_fault {
    CLI_LOSE_AT_CALL,
    CLI_LOSE_AT_FRAME,
    CLI_FAIL_ALLOCATION,
    CLI_FAULT_KINDS
} cli_fault;

/// The option that asks for a fault, which is also its name between the command and the driver.
const char *cli_fault_option(cli_fault fault);

/// What the command line says. A number that was not given is -1 if 0 means something.
typedef struct cli_run_settings {
    const char *name, *out, *golden, *profile;
    bool update, strict, minimum_limits;
    int64_t frames;
    cli_words keep, allow;
    int frame_end; ///< A `fakegl_frame_end`.
    double timeout, fixed_time;
    int64_t fence_delay;
    cli_integers faults[CLI_FAULT_KINDS];
    cli_reports reports;
} cli_run_settings;

/// One item of `--allow`. A part that was not given is NULL.
typedef struct cli_allowance {
    const char *finding, *function, *library;
} cli_allowance;

/// All of them.
typedef ASSAY_ARRAY(cli_allowance) cli_allowances;

/// One run, from its command line to its verdict.
typedef struct cli_run {
    const cli_run_settings *settings;
    assay_arena strings;
    const char *name;    ///< Of its first case.
    const char *out;     ///< The folder that it has taken.
    const char *profile; ///< What the driver offers.
    double timeout;      ///< In seconds; 0 is none.
    cli_allowances allowed;
    cli_kept kept;
    cli_run_goldens goldens;
    golden_suite *suite;
    cli_run_ending ending;
    double cancelled_at; ///< By `cli_seconds`, if `ending` has a cancelling signal.
    cli_run_processes processes;
} cli_run;

/// Runs the program on the drop-in libraries, and fills in `ending`.
assay_status cli_run_program(cli_run *run, cli_words command, assay_error *error);

/// Makes a case of each surface of each process, and of each golden that none of them accounts for.
assay_status cli_run_judge(cli_run *run, assay_error *error);

/// Adds a line to `breaches` for each way in which the run as a whole fell short of its command
/// line: it was cut off, the program failed, a fault never fired...
void cli_run_find_breaches(const cli_run *run, assay_text *breaches);

/// The same for one process: it crashed, stopped short of `--frames`...
void cli_run_find_process_breaches(const cli_run *run, const cli_run_process *process,
                                   assay_text *breaches);

/// Tells a case which faults fired in its process.
void cli_run_note_faults(golden_case *test, const cli_run_process *process);

/// What the frames of a surface came to.
typedef struct cli_run_tally {
    uint64_t kept, images; ///< The frames that `--keep` names, and those of them with an image.
    uint64_t lost;         ///< Kept frames that ended on a lost context.
} cli_run_tally;

/// Holds the kept frames of a surface against the case's goldens, if the run has any.
cli_run_tally cli_run_judge_frames(cli_run *run, const cli_run_process *process,
                                   const cli_run_surface *surface, golden_case *test);

/// Reads the lists of `--allow`.
assay_status cli_run_read_allowed(cli_run *run, assay_error *error);

/// Adds the findings and refusals in a process's report to its case.
void cli_run_judge_findings(golden_case *test, const cli_allowances *allowed, const json_t *report);
