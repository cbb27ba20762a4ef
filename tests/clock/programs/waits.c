// Waits for 2 ms in each way that C has, twice: with nothing to end the wait, and while another
// thread works for longer than that and then ends it. It prints how each ended, and when.
#include "window.h"

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

enum {
    TIMEOUT_MS = 2,
    WORK_US = 6000
};

static const struct timespec timeout = {0, TIMEOUT_MS * 1000000};

/// All that can be waited for. The helper thread holds it all back, and then lets it all go.
static struct {
    pthread_t helper;
    sem_t is_holding, may_work;
    int pipe[2], epoll;
    pthread_mutex_t held, guard;
    mtx_t c11_held, c11_guard;
    pthread_rwlock_t written;
    pthread_cond_t by_date, by_uptime;
    cnd_t c11_condition;
    sem_t semaphore;
    _Atomic uint32_t word;
    bool is_joined;
} world;

static struct timespec deadline;

static const struct timespec *soon(clockid_t clock) {
    clock_gettime(clock, &deadline);
    deadline.tv_nsec += timeout.tv_nsec;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    return &deadline;
}

static void *help(void *waiter) {
    pthread_mutex_lock(&world.held);
    mtx_lock(&world.c11_held);
    pthread_rwlock_wrlock(&world.written);
    sem_post(&world.is_holding);
    sem_wait(&world.may_work);
    work_for(WORK_US);

    pthread_rwlock_unlock(&world.written);
    mtx_unlock(&world.c11_held);
    pthread_mutex_unlock(&world.held);
    pthread_mutex_lock(&world.guard);
    pthread_cond_signal(&world.by_date);
    pthread_cond_broadcast(&world.by_uptime);
    pthread_mutex_unlock(&world.guard);
    mtx_lock(&world.c11_guard);
    cnd_signal(&world.c11_condition);
    mtx_unlock(&world.c11_guard);
    sem_post(&world.semaphore);
    world.word = 1;
    syscall(SYS_futex, &world.word, FUTEX_WAKE_PRIVATE, 1);
    pthread_kill(*(pthread_t *)waiter, SIGUSR1);
    return write(world.pipe[1], "", 1) == 1 ? NULL : waiter;
}

// Each way returns whether something other than time ended the wait.

#define WAY(name, is_ended)                                                                        \
    static bool by_##name(void) {                                                                  \
        return is_ended;                                                                           \
    }

static fd_set readable;
static struct epoll_event event;
static sigset_t user_signal;

static fd_set *with_pipe(void) {
    FD_ZERO(&readable);
    FD_SET(world.pipe[0], &readable);
    return &readable;
}

#define PIPE (&(struct pollfd){world.pipe[0], POLLIN, 0})
#define DATE soon(CLOCK_REALTIME)
#define UPTIME CLOCK_MONOTONIC, soon(CLOCK_MONOTONIC)
#define FUTEX(operation, time)                                                                     \
    (syscall(SYS_futex, &world.word, operation, 0, time, NULL, FUTEX_BITSET_MATCH_ANY) == 0 ||     \
     errno != ETIMEDOUT)

// clang-format off
#define EACH_WAY(DO)                                                                               \
    DO(poll, poll(PIPE, 1, TIMEOUT_MS))                                                            \
    DO(ppoll, ppoll(PIPE, 1, &timeout, NULL))                                                      \
    DO(select, select(world.pipe[0] + 1, with_pipe(), NULL, NULL,                                  \
                      &(struct timeval){0, TIMEOUT_MS * 1000}))                                    \
    DO(pselect, pselect(world.pipe[0] + 1, with_pipe(), NULL, NULL, &timeout, NULL))               \
    DO(epoll_wait, epoll_wait(world.epoll, &event, 1, TIMEOUT_MS))                                 \
    DO(epoll_pwait2, epoll_pwait2(world.epoll, &event, 1, &timeout, NULL))                         \
    DO(futex, FUTEX(FUTEX_WAIT_PRIVATE, &timeout))                                                 \
    DO(futex_uptime, FUTEX(FUTEX_WAIT_BITSET_PRIVATE, soon(CLOCK_MONOTONIC)))                      \
    DO(futex_date, FUTEX(FUTEX_WAIT_BITSET_PRIVATE | FUTEX_CLOCK_REALTIME, DATE))                  \
    DO(cond_date, !pthread_cond_timedwait(&world.by_date, &world.guard, DATE))                     \
    DO(cond_uptime, !pthread_cond_timedwait(&world.by_uptime, &world.guard, soon(CLOCK_MONOTONIC)))\
    DO(cond_clock, !pthread_cond_clockwait(&world.by_date, &world.guard, UPTIME))                  \
    DO(cnd, cnd_timedwait(&world.c11_condition, &world.c11_guard, DATE) == thrd_success)           \
    DO(mutex, !pthread_mutex_timedlock(&world.held, DATE) && !pthread_mutex_unlock(&world.held))   \
    DO(mutex_clock, !pthread_mutex_clocklock(&world.held, UPTIME) &&                               \
                    !pthread_mutex_unlock(&world.held))                                            \
    DO(mtx, mtx_timedlock(&world.c11_held, DATE) == thrd_success && !mtx_unlock(&world.c11_held))  \
    DO(read_lock, !pthread_rwlock_timedrdlock(&world.written, DATE) &&                             \
                  !pthread_rwlock_unlock(&world.written))                                          \
    DO(write_lock, !pthread_rwlock_clockwrlock(&world.written, UPTIME) &&                          \
                   !pthread_rwlock_unlock(&world.written))                                         \
    DO(semaphore, !sem_timedwait(&world.semaphore, DATE))                                          \
    DO(semaphore_clock, !sem_clockwait(&world.semaphore, UPTIME))                                  \
    DO(join, world.is_joined = !pthread_timedjoin_np(world.helper, NULL, DATE))                    \
    DO(join_clock, world.is_joined = !pthread_clockjoin_np(world.helper, NULL, UPTIME))            \
    DO(signal, sigtimedwait(&user_signal, NULL, &timeout) == SIGUSR1)
// clang-format on

EACH_WAY(WAY)

static void make_world(pthread_t *self) {
    pthread_condattr_t uptime;
    pthread_condattr_init(&uptime);
    pthread_condattr_setclock(&uptime, CLOCK_MONOTONIC);
    world = (__typeof__(world)){.held = PTHREAD_MUTEX_INITIALIZER,
                                .guard = PTHREAD_MUTEX_INITIALIZER,
                                .written = PTHREAD_RWLOCK_INITIALIZER,
                                .by_date = PTHREAD_COND_INITIALIZER,
                                .epoll = epoll_create1(0)};
    pthread_cond_init(&world.by_uptime, &uptime);
    mtx_init(&world.c11_held, mtx_timed);
    mtx_init(&world.c11_guard, mtx_plain);
    cnd_init(&world.c11_condition);
    sem_init(&world.is_holding, false, 0);
    sem_init(&world.may_work, false, 0);
    sem_init(&world.semaphore, false, 0);
    if (pipe(world.pipe) == 0)
        epoll_ctl(world.epoll, EPOLL_CTL_ADD, world.pipe[0], &(struct epoll_event){EPOLLIN});
    pthread_create(&world.helper, NULL, help, self);
    sem_wait(&world.is_holding);
}

/// Holds the mutex that the way waits with, and no other: the helper needs the rest.
static void guard(bool (*way)(void), bool is_held) {
    if (way == by_cnd)
        (is_held ? mtx_lock : mtx_unlock)(&world.c11_guard);
    else if (way == by_cond_date || way == by_cond_uptime || way == by_cond_clock)
        (is_held ? pthread_mutex_lock : pthread_mutex_unlock)(&world.guard);
}

static void try_way(const char *name, bool (*way)(void)) {
    pthread_t self = pthread_self();
    make_world(&self);
    guard(way, true);
    printf("%s:", name);
    for (int round = 0; round < 2; round++) {
        if (round == 1)
            sem_post(&world.may_work);
        const long start = microseconds();
        const bool is_ended = way();
        printf(" %s after %ld", is_ended ? "ended" : "timed out", microseconds() - start);
    }
    puts("");
    guard(way, false);
    if (!world.is_joined)
        pthread_join(world.helper, NULL);
    sigtimedwait(&user_signal, NULL, &(struct timespec){0});
}

int main(void) {
    sigaddset(&user_signal, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &user_signal, NULL);
    open_window();
    draw_frame();
#define TRY(name, is_ended) try_way(#name, by_##name);
    EACH_WAY(TRY)
    return 0;
}
