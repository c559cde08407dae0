/* The last resort against a script that stays inside one function of Lua's library, such as a
 * pattern that backtracks for years. Only a signal gets in there, and only an exit gets out. */
#include "core/lua/script.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { TICK_MS = 100 };

static _Thread_local struct ho_sim *volatile running;
static _Thread_local timer_t timer;
static _Thread_local bool ticking;
static pthread_key_t timer_key;

static void tick(int signal_number)
{
    struct ho_error error;

    if (!running || ho_script_tick(running, TICK_MS, &error))
        return;
    (void)!write(STDERR_FILENO, "hosim: ", strlen("hosim: "));
    (void)!write(STDERR_FILENO, error.message, strlen(error.message));
    (void)!write(STDERR_FILENO, "\n", 1);
    _exit((int)error.status); /* a trace keeps its whole transactions, as after any kill */
}

static void delete_timer(void *own)
{
    timer_delete(*(timer_t *)own);
}

/* The viewer runs scripts in child processes, which inherit no timer. */
static void forget_timer(void)
{
    ticking = false;
}

static void set_up(void)
{
    sigaction(SIGVTALRM, &(struct sigaction){ .sa_handler = tick, .sa_flags = SA_RESTART }, NULL);
    pthread_key_create(&timer_key, delete_timer);
    pthread_atfork(NULL, NULL, forget_timer);
}

static bool start_timer(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct timespec period = { .tv_nsec = TICK_MS * 1000000L };
    struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
                              .sigev_signo = SIGVTALRM,
                              ._sigev_un._tid = (pid_t)syscall(SYS_gettid) };

    pthread_once(&once, set_up);
    return !timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) &&
           !pthread_setspecific(timer_key, &timer) &&
           !timer_settime(timer, 0, &(struct itimerspec){ period, period }, NULL);
}

void ho_script_watchdog(struct ho_sim *sim)
{
    if (!ticking && !(ticking = start_timer()))
        ho_raise(&sim->scope, HO_FAILED, "the system has no timer to watch the script with");
    running = sim;
}
