// The usual sources of random seeds. Each thread has a stream of its own, which follows from who
// started it and when, so it does not matter which thread asks first.
#include "seeds.h"

#include "interpose.h"
#include "survey.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    MAX_ENTROPY = 256,       ///< What getentropy gives at once.
    DEVICE_SIZE = 256 << 10, ///< What a stand-in for /dev/urandom holds at once.
    /// No other file is given these seals and this size, so they mark such a stand-in.
    DEVICE_SEALS = F_SEAL_SEAL | F_SEAL_GROW | F_SEAL_SHRINK,
};

typedef struct stream {
    uint64_t bytes, children; ///< Two states of the generator.
    bool is_seeded;
} stream;

static PER_THREAD stream own;

/// SplitMix64.
static uint64_t next_number(uint64_t *state) {
    uint64_t mixed = *state += UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    return mixed ^ mixed >> 31;
}

static stream stream_from(uint64_t *parent) {
    const uint64_t bytes = next_number(parent);
    return (stream){bytes, next_number(parent), true};
}

/// Threads that pthread_create did not start, such as the first, are numbered as they ask.
static stream *own_stream(void) {
    static _Atomic uint64_t strangers;
    if (!own.is_seeded)
        own = stream_from(&(uint64_t){gettid() == getpid() ? 0 : ++strangers});
    return &own;
}

void clock_fill_random(void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        const uint64_t number = next_number(&own_stream()->bytes);
        memcpy((char *)bytes + at, &number, size - at < sizeof number ? size - at : sizeof number);
    }
}

// Children

static PER_THREAD stream forked;

static void before_fork(void) {
    forked = stream_from(&own_stream()->children);
}

static void in_forked_child(void) {
    own = forked;
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(before_fork, NULL, in_forked_child);
}

typedef struct launch {
    void *(*function)(void *);
    void *argument;
    stream seeds;
    bool is_drivers;
    sem_t taken;
} launch;

static void *start_thread(void *user) {
    launch *shared = user;
    void *(*function)(void *) = shared->function;
    void *argument = shared->argument;
    own = shared->seeds;
    if (shared->is_drivers)
        prctl(PR_SET_NAME, CLOCK_DRIVER_THREAD_NAME);
    REAL(sem_post)(&shared->taken);
    return function(argument);
}

/// How many threads the driver starts depends on the machine, so they take no seeds.
static int virtual_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                  void *(*function)(void *), void *argument) {
    launch shared = {function, argument, .is_drivers = clock_is_in_driver()};
    if (!shared.is_drivers)
        shared.seeds = stream_from(&own_stream()->children);
    sem_init(&shared.taken, false, 0);
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const int error = REAL(pthread_create)(thread, attributes, start_thread, &shared);
    while (error == 0 && REAL(sem_wait)(&shared.taken) != 0)
        continue;
    pthread_setcancelstate(cancellation, NULL);
    return error;
}

// Functions

static ssize_t virtual_getrandom(void *bytes, size_t size, unsigned flags) {
    (void)flags;
    clock_fill_random(bytes, size);
    return (ssize_t)size;
}

static int virtual_getentropy(void *bytes, size_t size) {
    if (size <= MAX_ENTROPY)
        clock_fill_random(bytes, size);
    return clock_report_in_errno(size <= MAX_ENTROPY ? 0 : EIO);
}

static void virtual_arc4random_buf(void *bytes, size_t size) {
    clock_fill_random(bytes, size);
}

static uint32_t virtual_arc4random(void) {
    return (uint32_t)next_number(&own_stream()->bytes);
}

static uint32_t virtual_arc4random_uniform(uint32_t bound) {
    return bound ? (uint32_t)(next_number(&own_stream()->bytes) % bound) : 0;
}

// The devices. Each opening gets a file in memory instead, so that stdio reads it too.

static bool is_device(const char *path) {
    return path && (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0);
}

static bool fill_device(int file) {
    void *bytes = mmap(NULL, DEVICE_SIZE, PROT_WRITE, MAP_SHARED, file, 0);
    if (bytes == MAP_FAILED)
        return false;
    clock_fill_random(bytes, DEVICE_SIZE);
    munmap(bytes, DEVICE_SIZE);
    return lseek(file, 0, SEEK_SET) == 0;
}

static int open_device(bool closes_on_exec) {
    const int file = memfd_create("random", MFD_ALLOW_SEALING | (closes_on_exec ? MFD_CLOEXEC : 0));
    if (file < 0 || (ftruncate(file, DEVICE_SIZE) == 0 &&
                     fcntl(file, F_ADD_SEALS, DEVICE_SEALS) == 0 && fill_device(file)))
        return file;
    close(file);
    return -1;
}

/// Fills a file that has been read to its end again, if it is a stand-in.
static bool refills(int file) {
    const int error = errno;
    const bool is_filled = fcntl(file, F_GET_SEALS) == DEVICE_SEALS &&
                           lseek(file, 0, SEEK_CUR) == DEVICE_SIZE && fill_device(file);
    errno = error;
    return is_filled;
}

static ssize_t virtual_read(int file, void *bytes, size_t size) {
    ssize_t total = REAL(read)(file, bytes, size);
    for (ssize_t more = 1; total >= 0 && (size_t)total < size && more > 0 && refills(file);
         total += more > 0 ? more : 0)
        more = REAL(read)(file, (char *)bytes + total, size - (size_t)total);
    return total;
}

/// It reads bytes, since an item may straddle the end of a stand-in.
static size_t virtual_fread(void *items, size_t size, size_t count, FILE *file) {
    const size_t wanted = size * count;
    size_t total = REAL(fread)(items, 1, wanted, file);
    while (total < wanted && feof(file) && refills(fileno(file))) {
        clearerr(file);
        total += REAL(fread)((char *)items + total, 1, wanted - total, file);
    }
    return size ? total / size : 0;
}

static int open_in(int folder, const char *path, int flags, va_list rest) {
    if (is_device(path) && (flags & O_ACCMODE) == O_RDONLY)
        return open_device(flags & O_CLOEXEC);
    const bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;
    return folder == AT_FDCWD ? REAL(open)(path, flags, mode)
                              : REAL(openat)(folder, path, flags, mode);
}

static int virtual_openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int file = open_in(folder, path, flags, rest);
    va_end(rest);
    return file;
}

static int virtual_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int file = open_in(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return file;
}

static FILE *virtual_fopen(const char *path, const char *mode) {
    if (!is_device(path) || mode[0] != 'r')
        return REAL(fopen)(path, mode);
    const int file = open_device(strchr(mode, 'e'));
    FILE *opened = file < 0 ? NULL : fdopen(file, mode);
    if (file >= 0 && !opened)
        close(file);
    return opened;
}

INTERPOSE(pthread_create);
INTERPOSE(getrandom);
INTERPOSE(getentropy);
INTERPOSE(arc4random_buf);
INTERPOSE(arc4random);
INTERPOSE(arc4random_uniform);
INTERPOSE(read);
INTERPOSE(fread);
INTERPOSE(openat);
INTERPOSE(open);
INTERPOSE(fopen);

// The names that _FILE_OFFSET_BITS and _FORTIFY_SOURCE give them.
INTERPOSE_AS(openat, openat64);
INTERPOSE_AS(open, open64);
INTERPOSE_AS(open, __open_2);
INTERPOSE_AS(open, __open64_2);
INTERPOSE_AS(fopen, fopen64);

// libstdc++'s std::random_device::_M_getval(), which would ask the processor.
INTERPOSE_AS(arc4random, _ZNSt13random_device9_M_getvalEv);
