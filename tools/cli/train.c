#include "models/run/training.h"
#include "tools/cli/cli.h"
#include "tools/cli/progress.h"
#include "tools/cli/scenario.h"
#include "traces/store/model.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

struct arguments {
    struct scenario scenario;
    const char *output;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;

    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &arguments->scenario;
    else if (key == 'o')
        arguments->output = text;
    else if (key == ARGP_KEY_SUCCESS && !arguments->output)
        argp_error(state, "name the model's file with -o");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){ { "output", 'o', "MODEL", .doc = "A new file for the model" },
                                      { 0 } },
    .parser = parse,
    .children = (const struct argp_child[]){ { .argp = &scenario_parser }, { 0 } },
    .doc = "Train a learned policy or predictor on a scenario, and keep the model.\v"
           "It trains on seeds that no run may use, and keeps a pinned map_seed. "
           "policy.P.training_seed chooses other ones.\n\n"
           "Example:\n"
           "  hosim train papers/uav --policy prqf -o prqf.model\n"
           "  hosim run papers/uav --policy prqf policy.prqf.model=prqf.model",
};

/* Found out now, not after the training. */
static int check_output(struct ho_scope *scope, const char *path)
{
    if (!access(path, F_OK))
        return complain(HO_BAD_INPUT, "%s exists already; remove it, or name another file", path);
    if (access(dirname(ho_format(scope, "%s", path)), W_OK))
        return complain(HO_BAD_INPUT, "%s: %s", path, strerror(errno));
    return HO_OK;
}

static int train(struct arguments *arguments)
{
    struct ho_scope *scope = &arguments->scenario.scope;
    struct ho_error error = { 0 };
    double started_s = ho_wall_seconds();
    struct ho_knowledge *knowledge = ho_train(&arguments->scenario.options, 0, &error);

    if (knowledge && ho_model_save(knowledge, arguments->output, &error)) {
        HO_EACH (figure, knowledge->figures)
            if (isnan(figure->step) && !isnan(figure->value))
                printf("  %-36s %.6g\n", figure->name, figure->value);

        const char *dot = strchr(knowledge->policy, '.'); /* as in predictor.trees */

        printf("Trained %s in %s. Use it with %s%s %s\n", knowledge->policy,
               time_since(started_s).text, dot ? "prediction.predictor=" : "--policy ",
               dot ? dot + 1 : knowledge->policy,
               shell_word(scope, ho_format(scope, "%s%s.model=%s", dot ? "" : "policy.",
                                           knowledge->policy, arguments->output)));
    }
    ho_knowledge_free(knowledge);
    return error.status == HO_OK ? HO_OK : report_error(&error);
}

static int train_policy(int argc, char **argv)
{
    struct arguments arguments = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &arguments);

    int status = check_output(&arguments.scenario.scope, arguments.output);

    if (status == HO_OK)
        status = train(&arguments);
    ho_scope_close(&arguments.scenario.scope);
    return status;
}

const struct command train_command = { "train", "Train a learned policy, and keep the model",
                                       train_policy };
