// As waits.c, in the ways that C++ has; then a seed from std::random_device.
#include "window.h"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <random>
#include <thread>

using namespace std::chrono_literals;

namespace {

/// `wait` is tried alone, and then while another thread works and calls `end`.
template <class Wait, class End> void try_way(const char *name, Wait wait, End end) {
    std::thread helper;
    std::printf("%s:", name);
    for (int round = 0; round < 2; round++) {
        if (round == 1)
            helper = std::thread([&] { work_for(6000), end(); });
        const long start = microseconds();
        const bool is_ended = wait();
        std::printf(" %s after %ld", is_ended ? "ended" : "timed out", microseconds() - start);
    }
    std::puts("");
    helper.join();
}

} // namespace

int main() {
    open_window();
    draw_frame();

    std::promise<void> first, second;
    const std::future<void> by_uptime = first.get_future(), by_date = second.get_future();
    try_way(
        "future", [&] { return by_uptime.wait_for(2ms) == std::future_status::ready; },
        [&] { first.set_value(); });
    try_way(
        "future_date",
        [&] {
            return by_date.wait_until(std::chrono::system_clock::now() + 2ms) ==
                   std::future_status::ready;
        },
        [&] { second.set_value(); });

    std::mutex mutex;
    std::condition_variable condition;
    bool is_done = false;
    try_way(
        "condition",
        [&] {
            std::unique_lock<std::mutex> lock(mutex);
            return condition.wait_for(lock, 2ms, [&] { return is_done; });
        },
        [&] {
            const std::lock_guard<std::mutex> lock(mutex);
            is_done = true;
            condition.notify_one();
        });

    std::fprintf(stderr, "%08x\n", std::random_device()());
}
