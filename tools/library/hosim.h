/* The simulator inside a C or C++ program. doc/library.md has an example.
 *
 * Simulators share nothing, so each may have a thread of its own. The first error sticks: every
 * later call does nothing and fails, so it is enough to test the last. Nothing is printed. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ho_simulator;
struct ho_row;

/* What `hosim run` takes. All but `scenario` may be left out. Lists end with NULL. */
struct ho_options {
    const char *scenario;        /* the script's file, or only its name if `script` is given */
    const char *script;          /* its text */
    const char *const *settings; /* each "NAME=VALUE", as "simulation.seed=7" */
    const char *policy;
    const char *const *plugins;
    const char *trace; /* the file to add the run to; without one, nothing is written */
    const char *level; /* of that trace: "summary", "events" (the default), "full" or "slots" */
    int threads;       /* default 1 */
};

const char *ho_version(void);

/* Runs the script, and loads or trains a learned policy's model. Close the result even if that
 * fails. It is NULL only without memory, and every call takes that for an error. */
struct ho_simulator *ho_open(const struct ho_options *options);

/* Studies, as `hosim sweep`, `tune` and `replay` do them, into the options' trace. Settings and the
 * policy are lists or ranges, as there; for a replay `scenario` is the log. A count of 0 is the
 * command's default. Each returns when it is over, and its result is for ho_last_error and
 * ho_close. */
struct ho_simulator *ho_sweep(const struct ho_options *options, int seeds);
struct ho_simulator *ho_tune(const struct ho_options *options, const char *minimise, int trials);
struct ho_simulator *ho_replay_log(const struct ho_options *options);

/* The winner of ho_tune, with a line for each NAME=VALUE. */
const char *ho_best(const struct ho_simulator *simulator);

/* NULL while all is well. */
const char *ho_last_error(const struct ho_simulator *simulator);

/* Has `hear` called with each row of a topic from now on; `hosim list topic` names them.
 * `hear` must not advance, finish or close the simulator. */
bool ho_on(struct ho_simulator *simulator, const char *topic,
           void (*hear)(void *context, const struct ho_row *row), void *context);

/* A field of a row, during that call. NaN and NULL stand for what did not happen. A field that the
 * topic lacks is the simulator's error. */
double ho_row_number(const struct ho_row *row, const char *field);
const char *ho_row_text(const struct ho_row *row, const char *field);

/* Runs every event up to and including that time, or the run's end. */
bool ho_advance(struct ho_simulator *simulator, double t_s);
double ho_time_s(const struct ho_simulator *simulator);
double ho_duration_s(const struct ho_simulator *simulator);

/* Runs to the end, publishes the totals and completes the trace. */
bool ho_finish(struct ho_simulator *simulator);

/* After that, an indicator as `hosim compare` takes it: "ping_pongs / handovers". NaN if it has no
 * value, or after an error. */
double ho_result(struct ho_simulator *simulator, const char *indicator);

/* A run that was not finished stays in its trace as `interrupted`, or `failed`. */
void ho_close(struct ho_simulator *simulator);

#ifdef __cplusplus
}
#endif
