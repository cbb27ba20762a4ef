// Runs a program and keeps what it printed.
#include "support/test.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

test_result test_run_words(const char *const *words) {
    const char *out = test_path(".stdout"), *err = test_path(".stderr");
    const int fresh = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, test_path("."));
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, fresh, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, fresh, 0600);

    pid_t child;
    const int cause = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause != 0)
        fail_msg("cannot run %s: %s", words[0], strerror(cause));
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (test_result){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = test_read(out),
        .err = test_read(err),
    };
}
