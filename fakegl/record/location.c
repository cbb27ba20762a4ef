// From a return address to a place in the program, through elfutils' libdw.
#include "base/file.h"
#include "base/thread.h"
#include "record/state.h"

#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/// libdw reads line tables into arrays on the stack, more than a program's thread may have.
enum {
    STACK_SIZE = 2 << 20
};

typedef struct search {
    fakegl_recorder *recorder;
    fakegl_finding_record *record;
} search;

/// Only a module's own debug information is read: libdw's search for more may ask a server.
static int find_no_debug_file(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word checksum,
                              char **found) {
    (void)module, (void)user, (void)name, (void)base;
    (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}

static const Dwfl_Callbacks callbacks = {
    .find_elf = dwfl_linux_proc_find_elf,
    .find_debuginfo = find_no_debug_file,
};

static Dwfl_Module *find_module(fakegl_recorder *recorder, Dwarf_Addr address) {
    if (!recorder->symbols)
        recorder->symbols = dwfl_begin(&callbacks);
    if (!recorder->symbols)
        return NULL;
    dwfl_report_begin(recorder->symbols);
    dwfl_linux_proc_report(recorder->symbols, getpid());
    dwfl_report_end(recorder->symbols, NULL, NULL);
    return dwfl_addrmodule(recorder->symbols, address);
}

/// Asks each unit in turn: libdw's own search needs .debug_aranges, which Clang does not write.
static Dwarf_Line *find_line(Dwfl_Module *module, Dwarf_Addr address) {
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));)
        if (dwarf_haspc(unit, address - bias) > 0)
            return dwarf_getsrc_die(unit, address - bias);
    return NULL;
}

static void *locate(void *user) {
    const search *asked = user;
    fakegl_finding_record *record = asked->record;
    char *location = record->finding.location;
    const Dwarf_Addr address = (uintptr_t)record->caller - 1; // Inside the call, not after it.
    Dwfl_Module *module = find_module(asked->recorder, address);
    if (!module)
        return NULL;
    Dwarf_Addr start = 0;
    const char *path = dwfl_module_info(module, NULL, &start, NULL, NULL, NULL, NULL, NULL);
    const char *symbol = dwfl_module_addrname(module, address);
    Dwarf_Line *line = find_line(module, address);
    int number = 0;
    const char *source =
        line && dwarf_lineno(line, &number) == 0 ? dwarf_linesrc(line, NULL, NULL) : NULL;

    char place[FAKEGL_TEXT_SIZE / 2];
    if (source)
        snprintf(place, sizeof place, "%s:%d", assay_path_name(source), number);
    else
        snprintf(place, sizeof place, "%s+%#" PRIx64, assay_path_name(path), address - start);
    if (symbol)
        snprintf(location, FAKEGL_TEXT_SIZE, "%.200s (%s)", symbol, place);
    else
        snprintf(location, FAKEGL_TEXT_SIZE, "%s", place);
    snprintf(record->library, sizeof record->library, "%s", assay_path_name(path));
    return NULL;
}

void fakegl_locate(fakegl_recorder *recorder, fakegl_finding_record *record) {
    search asked = {recorder, record};
    pthread_t thread;
    if (record->caller && assay_thread_start(&thread, STACK_SIZE, locate, &asked))
        pthread_join(thread, NULL);
}

void fakegl_name_caller(fakegl_recorder *recorder, const void *caller,
                        char location[FAKEGL_TEXT_SIZE]) {
    fakegl_finding_record record = {.caller = caller};
    fakegl_locate(recorder, &record);
    memcpy(location, record.finding.location, FAKEGL_TEXT_SIZE);
}

void fakegl_forget_symbols(fakegl_recorder *recorder) {
    dwfl_end(recorder->symbols);
}
