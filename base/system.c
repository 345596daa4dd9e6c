#include "base/system.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

/* A signal handler can reach nothing but a global. */
static volatile sig_atomic_t caught_signal;

double system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int64_t system_date(void)
{
    return time(NULL);
}

int system_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

bool system_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

static void note_signal(int number)
{
    caught_signal = number;
}

void system_catch_interrupts(void)
{
    /* The handler resets itself, so a second Ctrl-C ends the process at once. */
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Tools run in process groups of their own, which the terminal's signals do not reach. */
    static const int FROM_TERMINAL[] = {SIGHUP, SIGQUIT};
    for (size_t i = 0; i < sizeof FROM_TERMINAL / sizeof *FROM_TERMINAL; i++) {
        struct sigaction old;
        if (sigaction(FROM_TERMINAL[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) /* nohup */
            sigaction(FROM_TERMINAL[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}

bool system_interrupted(void)
{
    return caught_signal != 0;
}

void system_finish_interrupt(void)
{
    if (caught_signal)
        raise(caught_signal);
}
