#include "tools/cli/emulate/host.h"

#include "tools/cli/emulate/init.h"

#include <errno.h>
#include <linux/sched.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_MS = 250 };

_Noreturn static void refuse_command(const struct host *host, const char *why)
{
    ho_raise(host->scope, HO_BAD_INPUT, "cannot start the %s \"%s\": %s", host->role,
             *host->command, why);
}

/* Before the run, so that a slip of typing leaves nothing in the trace. */
static void check_command(const struct host *host)
{
    const char *name = *host->command, *why = "there is no such command";
    const char *search = getenv("PATH") ? getenv("PATH") : "/bin:/usr/bin";
    char *folders = ho_format(host->scope, "%s", strchr(name, '/') ? "" : search);

    for (const char *folder; *name && (folder = strsep(&folders, ":"));) {
        const char *path = *folder ? ho_format(host->scope, "%s/%s", folder, name) : name;
        struct stat file;

        if (stat(path, &file))
            continue;
        if (S_ISREG(file.st_mode) && !access(path, X_OK))
            return;
        why = "it is not an executable file";
    }
    refuse_command(host, why);
}

/* Takes the descriptor too, if one comes with it. */
static struct init_state receive_state(struct host *host)
{
    struct init_state state = { 0 };
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = { .msg_iov = &(struct iovec){ &state, sizeof state },
                              .msg_iovlen = 1,
                              .msg_control = control,
                              .msg_controllen = sizeof control };

    if (recvmsg(host->channel, &message, MSG_CMSG_CLOEXEC) != sizeof state)
        return (struct init_state){ STEP_ALIVE, ESRCH, SIGKILL };
    if (CMSG_FIRSTHDR(&message))
        memcpy(&host->tun, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof host->tun);
    return state;
}

/* As fork does, but the child is the first process of new namespaces. */
static pid_t fork_into(unsigned long namespaces)
{
    return (pid_t)syscall(SYS_clone, namespaces | SIGCHLD, 0, 0, 0, 0);
}

void host_open(struct host *host, struct ho_scope *scope)
{
    static const char *const needs[] = {
        [STEP_ALIVE] = "a process in new namespaces, but that has ended",
        [STEP_USER] = "to map the user in a user namespace, which this system forbids",
        [STEP_DEVICE] = "to read and write /dev/net/tun (in Docker, give --device /dev/net/tun)",
        [STEP_INTERFACE] = "to set up a TUN interface in its own network namespace",
    };
    struct identity identity = { geteuid(), getegid(), true };
    int ends[2];

    host->scope = scope;
    host->tun = -1;
    if (host->command)
        check_command(host);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
        ho_raise(scope, HO_FAILED, "cannot make a socket pair: %s", strerror(errno));
    signal(SIGCHLD, SIG_DFL);
    host->init = fork_into(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWPID);
    if (host->init < 0 && !identity.user) { /* root can do without a user namespace */
        identity.mapped = false;
        host->init = fork_into(CLONE_NEWNET | CLONE_NEWPID);
    }
    if (host->init < 0)
        ho_raise(scope, HO_FAILED,
                 "emulation needs network and PID namespaces, which this system refuses: %s; allow "
                 "user namespaces (sysctl user.max_user_namespaces), or run it with CAP_SYS_ADMIN",
                 strerror(errno));
    if (!host->init) {
        close(ends[0]);
        run_as_init(host, identity, ends[1]);
    }
    close(ends[1]);
    host->channel = ends[0];
    ho_defer(scope, host_close, host);

    struct init_state state = receive_state(host);

    if (state.error)
        ho_raise(scope, HO_FAILED, "emulation needs %s: %s", needs[state.step],
                 strerror(state.error));
}

void host_start(struct host *host)
{
    if (!host->command)
        return;
    fflush(stdout);
    send(host->channel, "", 1, MSG_NOSIGNAL);

    struct init_state state = receive_state(host);

    if (state.error)
        refuse_command(host, state.error == ENOENT ? "its interpreter or loader is missing"
                                                   : strerror(state.error));
    host->running = true;
}

bool host_listens(const struct host *host)
{
    static const char *const tables[] = { "tcp", "tcp6", "udp", "udp6" };
    int sockets = 0;

    for (int i = 0; i < HO_COUNT(tables); i++) {
        char line[256];

        snprintf(line, sizeof line, "/proc/%d/net/%s", host->init, tables[i]);

        FILE *table = fopen(line, "r");

        if (!table)
            continue;
        while (fgets(line, sizeof line, table))
            sockets += strchr(line, ':') != NULL; /* which the heading has not */
        fclose(table);
    }
    return sockets > 0;
}

bool host_wait(struct host *host, int ms)
{
    if (host->running && poll(&(struct pollfd){ host->channel, POLLIN, 0 }, 1, ms) > 0) {
        host->status = receive_state(host).status;
        host->running = false;
    }
    return !host->running;
}

void host_close(void *resource)
{
    struct host *host = resource;

    if (host->init <= 0)
        return;
    if (host->running)
        kill(host->init, SIGTERM);
    host_wait(host, GRACE_MS);
    kill(host->init, SIGKILL);
    waitpid(host->init, NULL, 0);
    close(host->channel);
    if (host->tun >= 0)
        close(host->tun);
    host->init = 0;
}
