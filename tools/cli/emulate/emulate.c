#include "core/base/wall.h"
#include "tools/cli/cli.h"
#include "tools/cli/emulate/relay.h"
#include "tools/cli/scenario.h"
#include "tools/cli/table.h"
#include "traces/study/recording.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

enum { OPTION_SERVER = 256, OPTION_UE };
enum { SERVER_PATIENCE_S = 3, SERVER_POLL_MS = 5 };

struct job {
    struct scenario scenario;
    struct destination destination;
    char *server_line;
    struct host server, client;
    struct ho_emulation emulation;
    struct ho_recording recording;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct job *job = state->input;

    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &job->scenario;
        state->child_inputs[1] = &job->destination;
    } else if (key == OPTION_SERVER)
        job->server_line = text;
    else if (key == OPTION_UE)
        job->emulation.ue = (int)parse_integer(state, "--ue", text, 1, HO_MAX_UES);
    else if (key == ARGP_KEY_END && !job->client.command)
        argp_error(state, "give the UE's command after --");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "server", OPTION_SERVER, "COMMAND",
              .doc = "Run this beyond the core network; without it, only ping is answered" },
            { "ue", OPTION_UE, "N",
              .doc = "Use this UE's link (default: the first with traffic.emulated, or else 1)" },
            { 0 },
        },
    .parser = parse,
    .children = (const struct argp_child[]){ { .argp = &seeded_scenario_parser },
                                             { .argp = &destination_parser },
                                             { 0 } },
    .doc = "Run a scenario in real time, with real programs at the two ends of one UE's link. The "
           "UE's command comes last, after --.\v"
           "It finds the server at $HOSIM_SERVER, which is " SERVER_ADDRESS ". Neither end reaches "
           "any other network. The run ends when that command does.\n\n"
           "Examples:\n"
           "  hosim emulate highway -- ping -c 20 '$HOSIM_SERVER'\n"
           "  hosim emulate train --server 'iperf3 -s' -- iperf3 -R -c '$HOSIM_SERVER'",
};

static void free_words(void *words)
{
    wordfree(words);
}

/* A plain command is started without a shell, so that hosim can tell why it does not start. */
static char **split(struct ho_scope *scope, char *line)
{
    wordexp_t *words = ho_alloc(scope, sizeof *words);
    int fault = wordexp(line, words, WRDE_NOCMD);

    if (!fault)
        ho_defer(scope, free_words, words);
    if (fault == WRDE_SYNTAX || (!fault && !words->we_wordc))
        ho_raise(scope, HO_BAD_INPUT, "--server \"%s\" is empty, or has an open quote", line);
    if (!fault && !strchr(*words->we_wordv, '='))
        return words->we_wordv;

    char *shell[] = { "/bin/sh", "-c", line, NULL };

    return memcpy(ho_alloc(scope, sizeof shell), shell, sizeof shell);
}

/* The user's shell cannot, since the variable is set only here. */
static void put_in_address(struct ho_scope *scope, char **command)
{
    static const char name[] = "$HOSIM_SERVER";

    for (; *command; command++)
        for (const char *at; (at = strstr(*command, name));)
            *command = ho_format(scope, "%.*s" SERVER_ADDRESS "%s", (int)(at - *command), *command,
                                 at + strlen(name));
}

static void check_end(const struct host *host, int status)
{
    if (!host->command)
        return;
    if (WIFSIGNALED(status))
        ho_raise(host->scope, HO_FAILED, "the %s \"%s\" was ended by a signal: %s", host->role,
                 *host->command, strsignal(WTERMSIG(status)));
    if (status)
        ho_raise(host->scope, HO_FAILED, "the %s \"%s\" ended with status %d", host->role,
                 *host->command, WEXITSTATUS(status));
}

/* The client must not find the port closed. A server that binds nothing is given up on. */
static void start_server(struct host *server, const atomic_int *stop)
{
    double until_s = ho_wall_seconds() + SERVER_PATIENCE_S;

    host_start(server);
    while (server->command && !server->status && !*stop && !host_listens(server) &&
           ho_wall_seconds() < until_s)
        if (host_wait(server, SERVER_POLL_MS))
            usleep(1000 * SERVER_POLL_MS); /* it may have left a daemon */
    check_end(server, server->status);
}

static void print_line(void *context, const void *record)
{
    puts(((const struct ho_output_record *)record)->text);
    fflush(stdout);
}

static void end_recording(void *argument)
{
    struct ho_recording *recording = argument;

    if (recording->recorder)
        ho_recording_end(recording, false, &(struct ho_error){ 0 });
}

static void begin_recording(struct job *job)
{
    struct ho_error error = { 0 };

    job->recording.trace = open_destination(&job->scenario, job->destination).trace;
    job->recording.level = job->destination.level;
    ho_defer(&job->scenario.scope, end_recording, &job->recording);
    if (!ho_recording_begin(&job->recording, &error))
        ho_pass_on(&job->scenario.scope, &error);
}

static void conclude(struct job *job, ho_time lag)
{
    struct ho_scope *scope = &job->scenario.scope;
    struct ho_recording *recording = &job->recording;
    struct ho_sim *sim = &recording->run->sim;
    int server_status = job->server.status, client_status = job->client.status;
    bool interrupted = *sim->stop, cut_short = job->client.running;
    struct ho_error error = { 0 };

    host_close(&job->client);
    host_close(&job->server);
    if (ho_run_error(recording->run)->status == HO_OK) {
        ho_metric(sim, 0, "emulation_lag_ms", ho_to_ms(lag));
        if (lag > ho_ms(TOLERATED_LAG_MS))
            ho_note(sim, ho_format(scope, "the emulation was up to %.0f ms behind real time",
                                   ho_to_ms(lag)));
        if (cut_short && sim->queue.now >= job->emulation.end)
            ho_note(sim, "the UE's time in the scenario ended first, so the client was stopped");
    }
    if (!ho_recording_end(recording, !interrupted && !server_status, &error))
        ho_pass_on(scope, &error);
    if (interrupted)
        ho_raise(scope, HO_FAILED, "interrupted at %g s; run %lld of %s holds what came before",
                 ho_to_seconds(sim->queue.now), (long long)recording->id, recording->trace->path);
    check_end(&job->server, server_status);
    print_summary(&(struct ho_trace_reading){ recording->trace, scope }, recording->id);
    printf("Run %lld of %s.\n", (long long)recording->id, recording->trace->path);
    finish_writing(recording->trace);
    check_end(&job->client, client_status);
}

static void emulate(void *argument)
{
    struct job *job = argument;
    struct ho_scope *scope = &job->scenario.scope;

    setenv("HOSIM_SERVER", SERVER_ADDRESS, true);
    put_in_address(scope, job->client.command);
    job->server.command = job->server_line ? split(scope, job->server_line) : NULL;
    host_open(&job->client, scope);
    host_open(&job->server, scope);
    job->recording.run = job->emulation.run = open_run(&job->scenario);
    if (!ho_emulation_open(&job->emulation))
        ho_pass_on(scope, ho_run_error(job->emulation.run));
    start_server(&job->server, job->scenario.options.stop);
    begin_recording(job);
    conclude(job, relay(&job->emulation, &job->server, &job->client));
}

static int run_emulation(int argc, char **argv)
{
    struct job job = {
        .server = { "server", SERVER_ADDRESS, CLIENT_ADDRESS, .background = true },
        .client = { "client", CLIENT_ADDRESS, SERVER_ADDRESS },
        .recording = { .options = &job.scenario.options, .note = print_note, .output = print_line },
    };
    int own = 1;

    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    job.client.command = own + 1 < argc ? argv + own + 1 : NULL;
    argp_parse(&parser, own, argv, 0, NULL, &job);
    return run_in_scope(&job.scenario.scope, emulate, &job);
}

const struct command emulate_command = { "emulate", "Run real programs through one UE's link",
                                         run_emulation };
