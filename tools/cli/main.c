#include "core/base/suggest.h"
#include "core/module/sim.h"
#include "tools/cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static const struct command *const commands[] = {
    &run_command,    &sweep_command,    &merge_command,  &compare_command,  &tune_command,
    &query_command,  &explain_command,  &report_command, &serve_command,    &train_command,
    &model_command,  &records_command,  &replay_command, &fit_command,      &emulate_command,
    &export_command, &coverage_command, &list_command,   &describe_command, &new_command,
};

static void print_usage(FILE *out)
{
    fputs("hosim simulates cellular handover, and writes what happens to an SQLite trace.\n\n"
          "Usage: hosim COMMAND [ARGUMENT...]\n\n",
          out);
    for (int i = 0; i < HO_COUNT(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`hosim COMMAND --help` says more. Exit status: 0 done, 1 failed, 2 bad usage or "
          "input.\n",
          out);
}

static int dispatch(int argc, char **argv)
{
    struct ho_suggestion suggestion = { .word = argv[1] };
    struct ho_phrase name;

    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        if (argc > 2)
            return dispatch(3, (char *[]){ argv[0], argv[2], "--help", NULL });
        print_usage(stdout);
        return HO_OK;
    }
    if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"))
        return puts(argp_program_version) < 0;
    for (int i = 0; i < HO_COUNT(commands); i++) {
        if (!strcmp(commands[i]->name, argv[1])) {
            snprintf(name.text, sizeof name.text, "hosim %s", argv[1]);
            argv[1] = name.text;
            return commands[i]->main(argc - 1, argv + 1);
        }
        ho_suggest(&suggestion, commands[i]->name);
    }
    return complain(HO_BAD_INPUT, "there is no command \"%s\"%s", argv[1],
                    *suggestion.best.text ? ho_suggestion_hint(&suggestion).text
                                          : "; see `hosim --help`");
}

int main(int argc, char **argv)
{
    /* Assigned, because libc would not see a definition that the program does not export. */
    argp_program_version = "hosim " HO_VERSION;
    argp_err_exit_status = HO_BAD_INPUT;
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error, as a full disk is */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* its counters take a lock for each allocation */
    if (argc < 2) {
        print_usage(stderr);
        return HO_BAD_INPUT;
    }

    int status = dispatch(argc, argv);

    if (fflush(stdout))
        return complain(HO_FAILED, "cannot write the output: %s", strerror(errno));
    return ferror(stdout) ? complain(HO_FAILED, "cannot write the output") : status;
}
