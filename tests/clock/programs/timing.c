// Does what its argument names after one frame, and prints what it sees of the clock.
#include "window.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

static long start;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static atomic_long shared;

static void say(const char *what, long value) {
    printf("%s %ld at %ld\n", what, value, microseconds() - start);
}

static pthread_t start_thread(void *(*function)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, function, NULL);
    return thread;
}

static void sleeps(void) {
    say("thrd_sleep", thrd_sleep(&(struct timespec){3600, 0}, NULL));
    say("poll", poll(NULL, 0, 3600 * 1000));
    struct timeval rest = {3600, 0};
    select(0, NULL, NULL, NULL, &rest);
    say("select", rest.tv_sec);
    say("clock", clock());
}

/// Linux allows a null time, which the C library's header does not.
__attribute__((no_sanitize("nonnull-attribute"))) static void date(void) {
    struct timeval *volatile no_time = NULL;
    struct timezone zone = {1, 1};
    const time_t now = time(NULL);
    say("gettimeofday", gettimeofday(no_time, &zone) + zone.tz_minuteswest);
    printf("%s", ctime(&now));
}

// Timers

static long expirations(int file) {
    uint64_t count = 0;
    return read(file, &count, sizeof count) == sizeof count ? (long)count : -1;
}

static void timer_files(void) {
    const int file = timerfd_create(CLOCK_MONOTONIC, 0);
    struct itimerspec setting = {{0, 3000000}, {0, 1000000}};
    timerfd_settime(file, 0, &setting, NULL);
    say("first", expirations(file));
    usleep(10000);
    say("missed", expirations(file));
    timerfd_gettime(file, &setting);
    say("left", setting.it_value.tv_nsec / 1000);

    close(file);
    FILE *successor = tmpfile();
    usleep(9000);
    struct stat status;
    fstat(file, &status);
    say("written", fileno(successor) == file ? status.st_size : -1);
    fclose(successor);

    const int dated = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK);
    setting = (struct itimerspec){.it_value = {time(NULL), 50000000}};
    timerfd_settime(dated, TFD_TIMER_ABSTIME, &setting, NULL);
    say("early", expirations(dated));
    say("dated", poll(&(struct pollfd){dated, POLLIN, 0}, 1, -1));
}

static void count_signal(int number) {
    (void)number;
    shared++;
}

static void timer_signals(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL);
    alarm(2);
    say("unslept", sleep(10));
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    while (shared < 4)
        usleep(1000000);
    say("signals", shared);
    alarm(0);

    timer_t timer;
    timer_create(CLOCK_MONOTONIC, NULL, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 5000000}, NULL);
    say("interrupted", usleep(1000000) < 0 && errno == EINTR);
    timer_delete(timer);
}

// Threads

static void *tick(void *unused) {
    pthread_mutex_lock(&mutex);
    pthread_cleanup_push((void (*)(void *))(void (*)(void))pthread_mutex_unlock, &mutex);
    for (long due = microseconds() + 3000;; due += 3000) {
        const struct timespec deadline = {due / 1000000, due % 1000000 * 1000};
        if (pthread_cond_clockwait(&never, &mutex, CLOCK_MONOTONIC, &deadline) == ETIMEDOUT) {
            work_for(1000);
            shared++;
        }
    }
    pthread_cleanup_pop(true);
    return unused;
}

static void ticks(void) {
    const pthread_t ticker = start_thread(tick);
    for (int frame = 0; frame < 2; frame++) {
        draw_frame();
        say("ticks", shared);
    }
    pthread_mutex_lock(&mutex);
    draw_frame();
    say("ticks", shared);
    pthread_mutex_unlock(&mutex);
    pthread_cancel(ticker);
    pthread_join(ticker, NULL);
    say("cancelled", pthread_mutex_trylock(&mutex));
    draw_frame();
    say("drawn", 1);
}

static void *load(void *unused) {
    work_for(50000);
    shared = 1;
    return unused;
}

static void loader(void) {
    pthread_detach(start_thread(load));
    long frames = 0;
    do {
        draw_frame();
        frames++;
    } while (!shared);
    say("frames", frames);
}

static void *draw_frames(void *unused) {
    open_window();
    for (int frame = 0; frame < 5; frame++)
        draw_frame();
    say("drawn", 5);
    eglReleaseThread();
    return unused;
}

static void windows(void) {
    const pthread_t first = start_thread(draw_frames), second = start_thread(draw_frames);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}

static void *spin(void *unused) {
    for (const long began = microseconds(); shared < 1000;)
        shared = microseconds() - began;
    return unused;
}

static void spins(void) {
    pthread_join(start_thread(spin), NULL);
    say("spun", shared);
}

static void *never_rest(void *unused) {
    while (!shared)
        continue;
    return unused;
}

static void restless(void) {
    const pthread_t hog = start_thread(never_rest);
    for (int frame = 0; frame < 100; frame++)
        draw_frame();
    shared = 1;
    pthread_join(hog, NULL);
    say("drawn", 100);
}

// Processes

static void await_child(bool works, int timeout) {
    int ends[2];
    if (pipe(ends) != 0)
        return;
    const pid_t child = fork();
    if (child == 0) {
        if (works)
            work_for(30000);
        else
            syscall(SYS_nanosleep, &(struct timespec){0, 30000000}, NULL);
        syscall(SYS_exit_group, write(ends[1], "", 1));
    }
    say(works ? "worked" : "slept", poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, timeout));
    waitpid(child, NULL, 0);
}

/// A child that sleeps in real time stands for a server on the network.
static void children(void) {
    await_child(true, 1);
    await_child(false, 600 * 1000);
}

// Seeds

static void *print_seed(void *unused) {
    printf("%08x\n", arc4random());
    return unused;
}

static void seeds(void) {
    static uint32_t many[1 << 18];
    uint32_t seed[5] = {0};
    FILE *stream = fopen("/dev/urandom", "rb");
    const int device = open("/dev/random", O_RDONLY);
    const bool is_read = getrandom(&seed[0], 4, 0) == 4 && getentropy(&seed[1], 4) == 0 &&
                         syscall(SYS_getrandom, &seed[2], 4, 0) == 4 &&
                         fread(many, sizeof many, 1, stream) + fread(&seed[3], 4, 1, stream) == 2 &&
                         read(device, many, sizeof many) == sizeof many &&
                         read(device, &seed[4], 4) == 4;
    fclose(stream);
    for (size_t i = 0; is_read && i < 5; i++)
        printf("%08x\n", seed[i]);
    print_seed(NULL);
    pthread_join(start_thread(print_seed), NULL);
    pthread_join(start_thread(print_seed), NULL);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"sleeps", sleeps},   {"date", date},         {"timer-files", timer_files},
        {"ticks", ticks},     {"loader", loader},     {"timer-signals", timer_signals},
        {"windows", windows}, {"restless", restless}, {"children", children},
        {"spins", spins},     {"seeds", seeds},
    };
    open_window();
    draw_frame();
    start = microseconds();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (count > 1 && strcmp(arguments[1], cases[i].name) == 0)
            cases[i].run();
    return 0;
}
