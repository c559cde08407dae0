#include "tools/cli/progress.h"

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

#define QUIET_S 0.3
#define REDRAW_S 0.1

enum { PATIENCE_US = 850000 };

static atomic_int interrupted;

struct ho_phrase time_since(double started_s)
{
    struct ho_phrase phrase;
    double spent_s = ho_wall_seconds() - started_s;

    snprintf(phrase.text, sizeof phrase.text, spent_s < 10 ? "%.2g s" : "%.0f s", spent_s);
    return phrase;
}

struct progress progress_start(void)
{
    return (struct progress){ .started_s = ho_wall_seconds(), .enabled = isatty(STDERR_FILENO) };
}

void progress_show(struct progress *progress, double share_done)
{
    static const char full[] = "##############################";
    int width = sizeof full - 1;
    double now_s = ho_wall_seconds(), spent_s = now_s - progress->started_s;

    if (!progress->enabled || share_done <= 0 || spent_s < QUIET_S ||
        now_s - progress->drawn_s < REDRAW_S)
        return;

    long left_s = (long)(spent_s * (1 - share_done) / share_done + 0.5);

    fflush(stdout);
    fprintf(stderr, "\r[%-*.*s] %3.0f%%  %ld:%02ld left\033[K", width, (int)(share_done * width),
            full, 100 * share_done, left_s / 60, left_s % 60);
    progress->drawn_s = now_s;
    progress->visible = true;
}

void progress_hide(struct progress *progress)
{
    if (progress->visible)
        fputs("\r\033[K", stderr);
    progress->visible = false;
}

/* A trace keeps its whole transactions, as after any kill. */
static void give_up_waiting(int signal_number)
{
    static const char message[] = "hosim: interrupted\n";

    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(HO_FAILED);
}

static void interrupt(int signal_number)
{
    interrupted = signal_number;
    if (signal_number != SIGINT)
        return;
    signal(SIGALRM, give_up_waiting);
    setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = PATIENCE_US }, NULL);
}

const atomic_int *catch_interrupts(void)
{
    static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
    struct sigaction action = { .sa_handler = interrupt,
                                .sa_flags = (int)(SA_RESETHAND | SA_RESTART) };

    for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction before;

        sigaction(signals[i], &action, &before);
        if (signals[i] == SIGHUP && before.sa_handler == SIG_IGN) /* under nohup */
            sigaction(SIGHUP, &before, NULL);
    }
    signal(SIGPIPE, SIG_IGN); /* a closed pipe is then an error, and the trace is closed */
    return &interrupted;
}
