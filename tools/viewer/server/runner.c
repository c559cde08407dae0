/* A picture needs the totals that only a finished run has, and a step needs the future. Both come
 * from a fork of the runner, which may finish the run or go on with it, and is then thrown away. */
#include "tools/viewer/server/runner.h"

#include "core/base/wall.h"
#include "tools/viewer/server/lesson.h"
#include "tools/viewer/server/settings.h"
#include "traces/report/figures.h"
#include "traces/study/recording.h"

#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SERVER = STDERR_FILENO + 1, /* the socket */
    MOST_UES_IN_FULL = 10,
    SMALL_UE_SECONDS = 3600,
    ROWS_KEPT = 200000, /* of each table above the summary level */
    TRACE_LIMIT_MB = 256,
    SLICE_UE_SECONDS = 1000,
};

struct runner {
    struct ho_scope scope;
    struct ho_run_options options;
    json_t *values;
    const char *lesson;
    struct ho_run *run;
    struct ho_recording recording;
    double kept_from_s;
    struct focus focus;
    struct runner_reply reply;
    json_t *events;
    ho_time event_at;
};

static void send_all(const void *bytes, size_t count)
{
    if (count && send(SERVER, bytes, count, MSG_NOSIGNAL) != (ssize_t)count)
        _exit(HO_FAILED);
}

static void send_reply(struct runner_reply reply, json_t *note, const char *data)
{
    char *text = json_dumps(note, JSON_COMPACT);

    reply.note_bytes = text ? strlen(text) : 0;
    reply.data_bytes = data ? strlen(data) : 0;
    send_all(&reply, sizeof reply);
    send_all(text, reply.note_bytes);
    send_all(data, reply.data_bytes);
    free(text);
    json_decref(note);
}

/* Errors go to the runner's one ho_try, also in a fork. */
static void require(struct runner *runner, bool done, const struct ho_error *error)
{
    if (!done)
        ho_pass_on(&runner->scope, error);
}

/* The child ends with its parent, however that ends. */
static pid_t fork_dependant(void)
{
    pid_t parent = getpid(), child = fork();

    if (!child && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
        _exit(HO_FAILED);
    return child;
}

static void open_run(struct runner *runner)
{
    struct ho_error error = { 0 };
    struct ho_run *run = runner->run = ho_run_open(&runner->options, &error);

    require(runner, run, &error);

    int ues = run->sim.scenario->ues.count;

    runner->lesson = lesson_text(&runner->scope, runner->options.path);
    send_reply((struct runner_reply){ .task = RUNNER_OPENED,
                                      .t = run->sim.scenario->end,
                                      .input_hash = run->sim.input_hash,
                                      .small = ues * ho_to_seconds(run->sim.scenario->end) <=
                                               SMALL_UE_SECONDS },
               json_pack("{so so so*}", "scenario", ho_json_text(runner->options.path), "params",
                         settings_list(run), "lesson",
                         runner->lesson ? ho_json_text(runner->lesson) : NULL),
               NULL);
    runner->recording =
        (struct ho_recording){ run, &runner->options, ho_trace_in_memory(run->sim.registry, &error),
                               .level = ues <= MOST_UES_IN_FULL ? HO_LEVEL_FULL : HO_LEVEL_EVENTS };
    require(runner, runner->recording.trace && ho_recording_begin(&runner->recording, &error),
            &error);
}

/* NULL for a table whose rows are of no time, such as the buildings. */
static const char *time_column(const struct ho_topic *topic)
{
    for (const struct ho_field *field = topic->fields; field->name; field++)
        if (!strcmp(field->name, "t_ms") || !strcmp(field->name, "sent_ms"))
            return field->name;
    return NULL;
}

/* What counts towards the indicators stays, and so do the triggers, which may still be in force. */
static void forget_old_detail(struct runner *runner)
{
    struct ho_trace *trace = runner->recording.trace;

    for (const struct ho_trace_table *table = trace->tables; table->topic; table++) {
        const struct ho_topic *topic = table->topic;

        if (topic->level == HO_LEVEL_SUMMARY || topic == &ho_trigger_topic || !time_column(topic) ||
            !ho_trace_exec(trace, "DELETE FROM %s WHERE rowid <= (SELECT max(rowid) FROM %s) - %d",
                           topic->table, topic->table, ROWS_KEPT) ||
            !sqlite3_changes(trace->db))
            continue;

        int64_t from_ms =
            ho_trace_integer(trace, "SELECT %s FROM %s LIMIT 1", time_column(topic), topic->table);

        runner->kept_from_s = fmax(runner->kept_from_s, (double)from_ms / 1000);
    }
    if (ho_trace_integer(trace, "SELECT page_count * page_size >> 20 "
                                "FROM pragma_page_count, pragma_page_size") > TRACE_LIMIT_MB)
        ho_raise(&runner->scope, HO_FAILED,
                 "at %g s the trace outgrows the %d MB of a live view; use `hosim run`",
                 ho_to_seconds(runner->run->sim.queue.now), TRACE_LIMIT_MB);
}

/* The recorder's thread has ended when this returns, so the process may fork. */
static void advance(struct runner *runner, ho_time until)
{
    struct ho_run *run = runner->run;
    const ho_time *now = &run->sim.queue.now, from = *now;
    ho_time slice =
        ho_seconds(fmin(10, (double)SLICE_UE_SECONDS / (run->sim.scenario->ues.count + 1)));
    struct ho_error error = { 0 };
    double started_s = ho_wall_seconds();

    until = ho_earlier(until, run->sim.scenario->end);
    do {
        require(runner, ho_run_until(run, ho_earlier(until, *now + slice)), ho_run_error(run));
        require(runner, ho_recorder_flush(runner->recording.recorder, &error), &error);
        forget_old_detail(runner);
    } while (*now < until);
    runner->reply.t = *now;
    runner->reply.pace = ho_to_seconds(*now - from) / (ho_wall_seconds() - started_s);
}

static void draw(struct runner *runner)
{
    struct ho_scope *scope = &runner->scope;
    struct ho_run *run = runner->run;
    struct ho_error error = { 0 };

    /* It is complete as the shorter run that the command gives. */
    require(runner, ho_recording_end(&runner->recording, true, &error), &error);
    ho_trace_exec(runner->recording.trace, "UPDATE runs SET duration_s = reached_s");

    struct ho_figure_choice choice = { .kind = "run",
                                       .run = runner->recording.id,
                                       .ue = runner->focus.ue,
                                       .from_ms = runner->focus.from_ms };
    ho_time now = run->sim.queue.now;

    /* A whole run opens at its start, as its report does. */
    if (isnan(choice.from_ms))
        choice.from_ms =
            now < run->sim.scenario->end || runner->kept_from_s > 0 ? ho_to_ms(now) : 0;

    struct ho_trace_reading reading = { runner->recording.trace, scope };
    json_t *data = ho_figures(&reading, choice);
    const char *command =
        settings_command(scope, run, runner->options.policy, runner->recording.level);

    json_object_set_new(data, "source", json_string("a live trace"));
    json_object_set_new(data, "ue_count",
                        json_integer(ho_trace_integer(reading.trace, "SELECT max(ue) FROM ues")));
    json_object_set_new(data, "growing", json_boolean(now < run->sim.scenario->end));
    if (runner->lesson)
        json_object_set_new(data, "readings", lesson_readings(&reading, runner->lesson));
    if (choice.ue)
        command = ho_format(scope, "%s --ue %lld", command, (long long)choice.ue);
    if (choice.from_ms >= 1000)
        command = ho_format(scope, "%s --from %.0f", command, floor(choice.from_ms / 1000));
    send_reply(runner->reply,
               json_pack("{so so sf sf}", "command", ho_json_text(command), "params",
                         settings_list(run), "t_s", ho_to_seconds(now), "kept_from_s",
                         runner->kept_from_s),
               ho_figures_text(scope, data));
}

static void hear_event(void *context, const void *record)
{
    struct runner *runner = context;
    const struct ho_event_record *event = record;

    if (runner->run->sim.queue.now > runner->event_at)
        return;
    runner->event_at = runner->run->sim.queue.now;
    json_array_append_new(runner->events,
                          json_pack("{ss si so?}", "kind", event->kind, "ue", event->ue, "detail",
                                    event->detail ? ho_json_text(event->detail) : NULL));
}

static void look_ahead(struct runner *runner)
{
    struct ho_run *run = runner->run;
    const ho_time *now = &run->sim.queue.now, from = *now;

    runner->event_at = HO_NEVER;
    runner->events = json_array();
    require(runner, ho_run_listen(run, &ho_event_topic, hear_event, runner), ho_run_error(run));
    while (runner->event_at == HO_NEVER && *now < run->sim.scenario->end)
        advance(runner, *now + ho_later(ho_ms(1), *now - from));
    runner->reply.t = runner->event_at;
    send_reply(runner->reply, runner->events, NULL);
}

static void in_a_fork(struct runner *runner, void (*work)(struct runner *))
{
    int status = 0;

    omp_pause_resource_all(omp_pause_soft); /* or the fork would wait for threads that it lacks */

    pid_t child = fork_dependant();

    if (!child) {
        work(runner);
        _exit(HO_OK);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || status)
        _exit(HO_FAILED);
}

static void obey(void *argument)
{
    struct runner *runner = argument;
    struct runner_order order;

    runner->options = settings_apply(&runner->scope, runner->options, runner->values);
    open_run(runner);
    while (recv(SERVER, &order, sizeof order, MSG_WAITALL) == sizeof order) {
        runner->reply.task = order.task;
        runner->focus = order.focus;
        advance(runner, order.until);
        if (order.task == RUNNER_ADVANCE)
            send_reply(runner->reply, NULL, NULL);
        else
            in_a_fork(runner, order.task == RUNNER_DRAW ? draw : look_ahead);
    }
}

static _Noreturn void run_for_server(const struct ho_run_options *options, json_t *values)
{
    struct runner runner = { .options = *options, .values = values };
    const struct ho_error *error = &runner.scope.error;

    runner.options.stop = NULL;
    if (!ho_try(&runner.scope, obey, &runner))
        send_reply((struct runner_reply){ .task = RUNNER_FAILED },
                   json_pack("{so si}", "message", ho_json_text(error->message), "status",
                             (int)error->status),
                   NULL);
    _exit((int)error->status);
}

pid_t runner_start(const struct ho_run_options *options, json_t *values, int *socket)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
        return -1;

    pid_t process = fork_dependant();

    if (!process) {
        setpgid(0, 0);
        dup2(ends[1], SERVER);
        closefrom(SERVER + 1); /* or the browser's connections would stay open */
        run_for_server(options, values);
    }
    close(ends[1]);
    if (process < 0)
        close(ends[0]);
    else
        setpgid(process, process); /* on both sides, since either may come first */
    *socket = ends[0];
    return process;
}
