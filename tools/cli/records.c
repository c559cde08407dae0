#include "models/run/training.h"
#include "policies/papers/dense/supervised.h"
#include "tools/cli/cli.h"
#include "tools/cli/scenario.h"

static const struct argp parser = {
    .children = (const struct argp_child[]){ { .argp = &scenario_parser }, { 0 } },
    .doc = "Print as CSV the labelled records that a classifier would train on.\v"
           "Every classifier gathers the same ones, and can read them in place of gathering.\n\n"
           "Example:\n"
           "  hosim records papers/dense --policy tree >records.csv\n"
           "  hosim train papers/dense --policy gru -o gru.model \\\n"
           "    policy.gru.records_file=records.csv",
};

/* Nine figures read back as the same float. */
static void print_records(const struct ho_dataset *records)
{
    fputs("user,label", stdout);
    for (int i = 0; i < records->width; i++)
        printf(",%s", records->names[i]);
    for (int row = 0; row < records->rows.count && !ferror(stdout); row++) {
        const struct ho_example *example = &records->rows.at[row];
        const float *values = ho_dataset_row(records, row);

        printf("\n%d,%s", example->group,
               ho_choice_name(HO_CHOICE_NAMES, (int)example->label).text);
        for (int i = 0; i < records->width; i++)
            if (isnan(values[i]))
                putchar(',');
            else
                printf(",%.9g", values[i]);
    }
    putchar('\n');
}

static void export(void *policy, struct ho_trainer *trainer, void *context)
{
    const struct ho_policy_model *model = ho_module_of(policy);

    if (model->train != ho_supervised_train)
        ho_raise(&trainer->host->sim->scope, HO_BAD_INPUT,
                 "policy.%s has no records; choose a classifier, as with --policy tree",
                 model->module.name);

    struct ho_dataset records = ho_records_get(policy, trainer);

    print_records(&records);
}

static int records(int argc, char **argv)
{
    struct scenario scenario = { 0 };
    struct ho_error error = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &scenario);

    bool done =
        ho_with_trainer(&scenario.options, (struct ho_training_job){ .run = export }, &error);

    ho_scope_close(&scenario.scope);
    return done ? HO_OK : report_error(&error);
}

const struct command records_command = { "records", "Print a classifier's training records as CSV",
                                         records };
