// Charges work to frames so that timing has no part in it. The driver counts for the whole process;
// here each thread has an account in each context, and a frame takes only its own thread's.
#include "driver/session/state.h"

#include <unistd.h>

static void add_work(fakegl_work *sum, const fakegl_work *part) {
    fakegl_counters_add(&sum->counters, &part->counters);
    sum->polls += part->polls;
}

/// Fragments are counted when they are drawn, so that must happen before another is charged.
static void close_account(fakegl_session *session) {
    fakegl_accounts *accounts = &session->accounts;
    if (accounts->has_deferred_work)
        fakegl_recorder_settle(session->recorder);
    const fakegl_counters *totals = &session->recorder->counters;
    const fakegl_counters counted = fakegl_counters_between(&accounts->mark, totals);
    if (accounts->open)
        fakegl_counters_add(&accounts->open->work.counters, &counted);
    accounts->open = NULL;
    accounts->mark = *totals;
    accounts->has_deferred_work = false;
}

static void add_unpresented_work(fakegl_work *sum, const fakegl_thread *thread) {
    for (size_t i = 0; i < thread->accounts.count && !thread->has_ended_frame; i++)
        add_work(sum, &thread->accounts.items[i].work);
}

static void remove_thread(fakegl_session *session, fakegl_thread *thread) {
    fakegl_thread **link = &session->accounts.threads;
    while (*link != thread)
        link = &(*link)->next;
    *link = thread->next;
    for (size_t i = 0; i < session->sequences.count; i++)
        if (session->sequences.items[i].thread == thread)
            session->sequences.items[i].thread = NULL;
    for (size_t i = 0; i < thread->accounts.count; i++)
        fakegl_targets_free(&thread->accounts.items[i].targets);
    ASSAY_ARRAY_FREE(&thread->accounts);
    assay_free(thread);
}

static void end_thread(void *ended) {
    fakegl_thread *thread = ended;
    fakegl_session *session = thread->session;
    fakegl_accounts *accounts = &session->accounts;
    fakegl_recorder_lock(session->recorder);
    if (accounts->open_thread == thread)
        close_account(session);
    add_unpresented_work(&accounts->of_ended_threads, thread);
    accounts->has_thread_ended_since_frame |= thread->has_called && !thread->has_ended_frame;
    remove_thread(session, thread);
    fakegl_recorder_unlock(session->recorder);
}

void fakegl_accounts_start(fakegl_session *session) {
    fakegl_session_require_memory(session,
                                  pthread_key_create(&session->accounts.key, end_thread) == 0);
}

void fakegl_accounts_forget(fakegl_session *session) {
    fakegl_accounts *accounts = &session->accounts;
    close_account(session);
    while (accounts->threads)
        remove_thread(session, accounts->threads);
    // The threads that hold a freed record must neither find it nor be told of its end.
    pthread_key_delete(accounts->key);
    *accounts = (fakegl_accounts){.mark = accounts->mark};
    fakegl_accounts_start(session);
}

fakegl_thread *fakegl_this_thread(fakegl_session *session) {
    fakegl_accounts *accounts = &session->accounts;
    const bool is_shared = session->options.is_one_sequence;
    fakegl_thread *thread = is_shared ? accounts->threads : pthread_getspecific(accounts->key);
    if (thread)
        return thread;
    thread = ASSAY_NEW(fakegl_thread);
    fakegl_session_require_memory(
        session, thread && (is_shared || pthread_setspecific(accounts->key, thread) == 0));
    *thread = (fakegl_thread){accounts->threads, session,
                              fakegl_birth_of("/proc/thread-self/stat", gettid())};
    accounts->threads = thread;
    return thread;
}

static fakegl_account *find_account(fakegl_session *session, fakegl_thread *thread,
                                    uint32_t context) {
    size_t at = 0;
    while (at < thread->accounts.count && thread->accounts.items[at].context != context)
        at++;
    if (at == thread->accounts.count)
        fakegl_session_require_memory(session,
                                      ASSAY_PUSH(&thread->accounts, (fakegl_account){context}));
    return &thread->accounts.items[at];
}

fakegl_account *fakegl_accounts_open(fakegl_session *session, const fakegl_context *context) {
    fakegl_accounts *accounts = &session->accounts;
    fakegl_thread *thread = fakegl_this_thread(session);
    const uint32_t id =
        context && !session->options.is_one_sequence ? fakegl_record_of(context)->id : 0;
    if (accounts->open && accounts->open_thread == thread && accounts->open->context == id)
        return accounts->open;
    close_account(session);
    if (!thread->has_called) {
        thread->has_called = true;
        // The first shows that the program reached the driver, however it ends.
        session->has_news |= ++accounts->callers <= 2;
    }
    accounts->open_thread = thread;
    return accounts->open = find_account(session, thread, id);
}

/// How often these are called depends on how soon the answer changes, or on a timer. A loop of
/// them may also flush, and check for errors.
static bool is_poll(const fakegl_entry *entry, bool follows_poll) {
    switch (entry->id) {
    case FAKEGL_CALL_GET_GRAPHICS_RESET_STATUS:
    case FAKEGL_CALL_CLIENT_WAIT_SYNC:
    case FAKEGL_CALL_GET_SYNCIV: return true;
    case FAKEGL_CALL_GET_QUERY_OBJECTUIV:
        return entry->arguments[1].integer == GL_QUERY_RESULT_AVAILABLE;
    case FAKEGL_CALL_GET_ERROR:
    case FAKEGL_CALL_FLUSH: return follows_poll;
    default: return false;
    }
}

void fakegl_accounts_note_call(fakegl_session *session, const fakegl_entry *entry) {
    fakegl_account *account = fakegl_accounts_open(session, entry->context);
    account->surface = fakegl_record_of(entry->context)->draw_surface;
    account->has_just_polled = is_poll(entry, account->has_just_polled);
    account->work.polls += account->has_just_polled;
    if (!fakegl_call_paints(entry->id) || entry->error)
        return;
    session->has_news |= !session->has_drawn;
    session->has_drawn = session->accounts.has_deferred_work = true;
    fakegl_session_require_memory(session, fakegl_targets_add(&account->targets, entry->context));
}

/// Whether a context ends frames of its own; or, as windows open together, may be about to.
static bool works_for_itself(const fakegl_session *session, const fakegl_account *account,
                             const fakegl_sequence *ending) {
    for (size_t i = 0; i < session->sequences.count; i++) {
        const fakegl_sequence *sequence = &session->sequences.items[i];
        if (sequence->context == account->context && !sequence->is_closed)
            return true;
    }
    return ending->frames == 0 && account->surface && account->surface != ending->surface;
}

/// The other contexts of the thread, such as one that draws off screen, work for this frame.
fakegl_account fakegl_accounts_take_frame(fakegl_session *session, const fakegl_sequence *ending) {
    fakegl_thread *thread = fakegl_this_thread(session);
    fakegl_account frame = {session->accounts.open->context};
    close_account(session);
    thread->has_ended_frame = true;
    size_t kept = 0;
    for (size_t i = 0; i < thread->accounts.count; i++) {
        fakegl_account *account = &thread->accounts.items[i];
        const bool is_own = account->context == frame.context;
        if (!is_own && works_for_itself(session, account, ending)) {
            thread->accounts.items[kept++] = *account;
            continue;
        }
        add_work(&frame.work, &account->work);
        if (is_own)
            frame.targets = account->targets;
        else
            fakegl_targets_free(&account->targets);
    }
    thread->accounts.count = kept;
    fakegl_counters levels =
        fakegl_counters_between(&session->accounts.mark, &session->accounts.mark);
    fakegl_counters_add(&frame.work.counters, &levels);
    // What comes before the next call, such as a loss or a wait in EGL, is the next frame's.
    session->accounts.open = find_account(session, thread, frame.context);
    return frame;
}

fakegl_work fakegl_accounts_of_other_threads(const fakegl_session *session, bool *is_settled) {
    const fakegl_accounts *accounts = &session->accounts;
    fakegl_work sum = accounts->of_ended_threads;
    *is_settled = !accounts->has_thread_ended_since_frame;
    for (const fakegl_thread *thread = accounts->threads; thread; thread = thread->next) {
        add_unpresented_work(&sum, thread);
        *is_settled &= thread->has_ended_frame || !thread->has_called;
    }
    return sum;
}
