#include "base/threads.h"

#include "base/os/os.h"

#include <assert.h>
#include <pthread.h>

struct Threads {
    Arena *arena;
    pthread_mutex_t mutex;
    pthread_cond_t work, progress;
    Chore *first, *last; /* those that have an index to take */
    size_t untaken;
    pthread_t *all;
    size_t count, limit, asleep;
    bool stopping;
};

static void unlink_chore(Threads *threads, const Chore *chore)
{
    Chore *before = NULL;
    for (Chore *at = threads->first; at != chore; at = at->next)
        before = at;
    *(before ? &before->next : &threads->first) = chore->next;
    if (threads->last == chore)
        threads->last = before;
}

/* Called with the mutex held. */
static void run_one(Threads *threads, Chore *chore)
{
    size_t index = chore->taken++;
    threads->untaken--;
    if (chore->taken == chore->count)
        unlink_chore(threads, chore);
    pthread_mutex_unlock(&threads->mutex);
    chore->run(chore->context, index);
    pthread_mutex_lock(&threads->mutex);
    if (!--chore->left)
        pthread_cond_broadcast(&threads->progress);
}

static void *serve(void *context)
{
    Threads *threads = context;
    os_leave_signals();
    pthread_mutex_lock(&threads->mutex);
    while (threads->first || !threads->stopping) {
        if (threads->first) {
            run_one(threads, threads->first);
            continue;
        }
        if (++threads->asleep == threads->count)
            pthread_cond_broadcast(&threads->progress);
        pthread_cond_wait(&threads->work, &threads->mutex);
        threads->asleep--;
    }
    pthread_mutex_unlock(&threads->mutex);
    return NULL;
}

static bool add_thread(Threads *threads)
{
    enum { STACK_SIZE = 8 << 20 }; /* as the main thread's, since chores parse users' files too */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool added = pthread_create(&threads->all[threads->count], &attributes, serve, threads) == 0;
    pthread_attr_destroy(&attributes);
    threads->count += added;
    return added;
}

Threads *threads_create(int jobs)
{
    if (jobs <= 1)
        return NULL;
    Arena *arena = arena_create();
    Threads *threads = NEW(arena, Threads);
    *threads = (Threads){.arena = arena,
                         .mutex = PTHREAD_MUTEX_INITIALIZER,
                         .work = PTHREAD_COND_INITIALIZER,
                         .progress = PTHREAD_COND_INITIALIZER,
                         .all = NEW_ARRAY(arena, pthread_t, (size_t)jobs),
                         .limit = (size_t)jobs};
    return threads;
}

void threads_destroy(Threads *threads)
{
    if (!threads)
        return;
    pthread_mutex_lock(&threads->mutex);
    assert(!threads->first);
    threads->stopping = true;
    pthread_cond_broadcast(&threads->work);
    pthread_mutex_unlock(&threads->mutex);
    for (size_t i = 0; i < threads->count; i++)
        pthread_join(threads->all[i], NULL);
    arena_destroy(threads->arena);
}

void threads_start(Threads *threads, Chore *chore)
{
    for (size_t i = 0; !threads && i < chore->count; i++)
        chore->run(chore->context, i);
    if (!threads || !chore->count)
        return;
    pthread_mutex_lock(&threads->mutex);
    chore->taken = 0;
    chore->left = chore->count;
    chore->next = NULL;
    *(threads->first ? &threads->last->next : &threads->first) = chore;
    threads->last = chore;
    threads->untaken += chore->count;
    for (size_t i = 0; i < chore->count && i < threads->limit; i++) {
        pthread_cond_signal(&threads->work);
        if (threads->asleep + i < threads->untaken && threads->count < threads->limit)
            add_thread(threads);
    }
    /* The system may refuse every thread. */
    while (!threads->count && threads->first)
        run_one(threads, threads->first);
    pthread_mutex_unlock(&threads->mutex);
}

bool threads_done(Threads *threads, const Chore *chore)
{
    if (!threads)
        return true;
    pthread_mutex_lock(&threads->mutex);
    bool done = !chore->left;
    pthread_mutex_unlock(&threads->mutex);
    return done;
}

void threads_wait(Threads *threads, Chore *chore)
{
    if (!threads)
        return;
    pthread_mutex_lock(&threads->mutex);
    while (chore->left) {
        if (threads->first)
            run_one(threads, chore->taken < chore->count ? chore : threads->first);
        else
            pthread_cond_wait(&threads->progress, &threads->mutex);
    }
    pthread_mutex_unlock(&threads->mutex);
}

void threads_run(Threads *threads, Chore chore)
{
    threads = chore.count > 1 ? threads : NULL;
    threads_start(threads, &chore);
    threads_wait(threads, &chore);
}

void threads_drain(Threads *threads)
{
    if (!threads)
        return;
    pthread_mutex_lock(&threads->mutex);
    while (threads->first || threads->asleep < threads->count) {
        if (threads->first)
            run_one(threads, threads->first);
        else
            pthread_cond_wait(&threads->progress, &threads->mutex);
    }
    pthread_mutex_unlock(&threads->mutex);
}

struct Mutex {
    pthread_mutex_t mutex;
};

Mutex *mutex_create(Arena *arena)
{
    return arena_copy(arena, &(Mutex){PTHREAD_MUTEX_INITIALIZER}, sizeof(Mutex));
}

void mutex_lock(Mutex *mutex)
{
    pthread_mutex_lock(&mutex->mutex);
}

void mutex_unlock(Mutex *mutex)
{
    pthread_mutex_unlock(&mutex->mutex);
}
