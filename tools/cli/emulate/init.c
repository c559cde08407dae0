#include "tools/cli/emulate/init.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Long enough that a burst waits for hosim to read it, so that only the simulated link drops. */
enum { TUN_QUEUE_PACKETS = 10000 };
enum { CHANNEL = 3 };

static void send_state(struct init_state state, int descriptor)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = { 0 };
    struct msghdr message = { .msg_iov = &(struct iovec){ &state, sizeof state }, .msg_iovlen = 1 };

    if (descriptor >= 0) {
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        *CMSG_FIRSTHDR(&message) = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof descriptor),
                                                     .cmsg_level = SOL_SOCKET,
                                                     .cmsg_type = SCM_RIGHTS };
        memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &descriptor, sizeof descriptor);
    }
    if (sendmsg(CHANNEL, &message, MSG_NOSIGNAL) < 0 || state.error)
        _exit(1);
}

static void require(bool done, enum step step)
{
    if (!done)
        send_state((struct init_state){ step, errno, 0 }, -1);
}

static void set_map(const char *path, const char *pattern, unsigned id)
{
    int file = open(path, O_WRONLY);

    require(file >= 0 && dprintf(file, pattern, id) > 0, STEP_USER);
    close(file);
}

static void set_address(int control, struct ifreq request, unsigned long which, const char *text)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = inet_addr(text) };

    memcpy(&request.ifr_addr, &address, sizeof address);
    require(!ioctl(control, which, &request), STEP_INTERFACE);
}

static void set_up_network(const struct host *host)
{
    struct ifreq link = { .ifr_name = "hosim0", .ifr_flags = IFF_TUN | IFF_NO_PI };
    struct ifreq loopback = { .ifr_name = "lo", .ifr_flags = IFF_UP };
    int tun = open("/dev/net/tun", O_RDWR | O_NONBLOCK);

    require(tun >= 0, STEP_DEVICE);

    int control = socket(AF_INET, SOCK_DGRAM, 0);

    require(control >= 0 && !ioctl(tun, TUNSETIFF, &link), STEP_INTERFACE);
    set_address(control, link, SIOCSIFADDR, host->address);
    set_address(control, link, SIOCSIFDSTADDR, host->peer);
    link.ifr_qlen = TUN_QUEUE_PACKETS;
    ioctl(control, SIOCSIFTXQLEN, &link); /* some kernels keep this for the real root */
    link.ifr_flags = IFF_UP;
    require(!ioctl(control, SIOCSIFFLAGS, &link) && !ioctl(control, SIOCSIFFLAGS, &loopback),
            STEP_INTERFACE);
    send_state((struct init_state){ 0 }, tun);
    close(control);
    close(tun);
}

/* A pipe that closes on exec brings back errno, or nothing. */
static pid_t start_command(const struct host *host, const sigset_t *blocked)
{
    int error = 0, ends[2];

    require(!pipe(ends) && !fcntl(ends[1], F_SETFD, FD_CLOEXEC), STEP_ALIVE);

    pid_t command = fork();

    require(command >= 0, STEP_ALIVE);
    if (!command) {
        close(CHANNEL);
        close(ends[0]);
        if (host->background) {
            close(STDIN_FILENO);
            open("/dev/null", O_RDONLY);
            dup2(STDERR_FILENO, STDOUT_FILENO);
        }
        sigprocmask(SIG_UNBLOCK, blocked, NULL);
        execvp(*host->command, host->command);
        (void)!write(ends[1], &errno, sizeof errno);
        _exit(1);
    }
    close(ends[1]);
    (void)!read(ends[0], &error, sizeof error);
    send_state((struct init_state){ .error = error }, -1);
    return command;
}

_Noreturn void run_as_init(const struct host *host, struct identity identity, int channel)
{
    static const int changed[] = { SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ };
    sigset_t awaited;
    char go = 0;

    /* If hosim is gone already, the first word to it fails. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(channel, CHANNEL);
    closefrom(CHANNEL + 1); /* nor may a socket of the host's network reach the command */
    for (int i = 0; i < HO_COUNT(changed); i++)
        signal(changed[i], SIG_DFL);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    if (identity.mapped) {
        set_map("/proc/self/setgroups", "deny", 0);
        set_map("/proc/self/uid_map", "0 %u 1", identity.user);
        set_map("/proc/self/gid_map", "0 %u 1", identity.group);
    }
    set_up_network(host);
    if (read(CHANNEL, &go, 1) != 1)
        _exit(1);

    /* It outlives the command, which may have left a daemon. */
    for (pid_t command = start_command(host, &awaited);;) {
        int status = 0;

        if (sigwaitinfo(&awaited, NULL) == SIGTERM && command)
            kill(command, SIGINT);
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == command) {
                send_state((struct init_state){ .status = status }, -1);
                command = 0;
            }
    }
}
