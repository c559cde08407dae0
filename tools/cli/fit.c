#include "traces/study/fit/fit.h"
#include "models/channel/place.h"
#include "tools/cli/bundled.h"
#include "tools/cli/cli.h"
#include "tools/cli/scenario.h"

#include <stdlib.h>
#include <string.h>

struct request {
    struct scenario scenario;
    struct ho_fit_request fit;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;
    struct ho_fit_request *fit = &request->fit;
    struct ho_scope *scope = &request->scenario.scope;

    if (key == 'm')
        scenario_override(&request->scenario,
                          (struct ho_override){ .name = "fit.model", .value = text });
    else if (key == ARGP_KEY_ARG && !fit->log)
        fit->log = text;
    else if (key == ARGP_KEY_ARG && !fit->sites) {
        const char *suffix = strrchr(strrchr(text, '/') ? strrchr(text, '/') : text, '.');

        fit->is_scenario = !suffix || !strcmp(suffix, ".lua");
        fit->sites = fit->is_scenario ? parse_scenario(state, scope, text) : text;
    } else if (key == ARGP_KEY_ARG)
        scenario_override(&request->scenario, parse_override(state, scope, text));
    else if (key == ARGP_KEY_END && !fit->sites)
        argp_error(state, "give a log, and a site list or a scenario");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "model", 'm', "NAME",
              .doc = "floating_intercept, log_distance, ci or buildings (default: buildings if the "
                     "scenario has any, or terrain; else the first)" },
            { 0 },
        },
    .parser = parse,
    .children = plugin_option,
    .args_doc = "LOG SITES [NAME=VALUE...]",
    .doc = "Fit path loss and shadowing to a drive test, and print them as Lua, with the error on "
           "places that were held out.\v"
           "SITES is a site list, or a scenario, whose antennas, buildings and terrain then count. "
           "NAME is any parameter by its path; `hosim describe fit` lists the fit's own.\n\n"
           "Examples:\n"
           "  hosim fit drive.csv sites.csv\n"
           "  hosim fit drive.csv sites.csv cell.z_m=30 fit.max_distance_m=500\n"
           "  hosim fit drive.csv sites.csv 'layout.file.columns={ name = \"PCI\" }'",
};

static void print_fit_note(void *context, const void *record)
{
    /* The fit brings its own model, which uses the buildings. */
    if (strcmp(((const struct ho_note_record *)record)->text, HO_UNUSED_BUILDINGS_NOTE) != 0)
        print_note(context, record);
}

static void print_string(const char *text)
{
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        printf(*c < ' ' ? "\\%03d" : strchr("\"\\", *c) ? "\\%c" : "%c", *c);
    putchar('"');
}

/* The module's own parameter that a setting names, or else its base's. */
static const struct ho_param *param_named(const char *module_path, const char *name)
{
    size_t length = strlen(module_path);

    if (strncmp(name, module_path, length) != 0 || name[length] != '.')
        return NULL;
    for (const struct ho_module *const *module = registry->modules; *module; module++)
        if (!strcmp(ho_module_path(*module).text, module_path)) {
            const struct ho_param *own = ho_param_find(*module, name + length + 1);
            const struct ho_module *base = ho_module_base(registry, *module);

            return own || !base ? own : ho_param_find(base, name + length + 1);
        }
    return NULL;
}

static void print_value(const struct ho_param *param, const char *text)
{
    char *end = NULL;
    bool is_number = isfinite(strtod(text, &end)) && end != text && !*end;
    bool is_text = param->type == HO_PARAM_TEXT || param->type == HO_PARAM_PATH ||
                   param->type == HO_PARAM_CHOICE;

    if (!strcmp(text, "unset"))
        printf("nil");
    else if (!is_text && (is_number || param->type == HO_PARAM_FLAG ||
                          param->type == HO_PARAM_FUNCTION || strchr(text, '{')))
        printf("%s", text + (*text == '+'));
    else
        print_string(text);
}

/* The command line's settings of one module, each between those two texts. They are marked read. */
static void print_settings(struct request *request, const char *module_path, const char *before,
                           const char *after)
{
    HO_EACH (override, request->scenario.overrides) {
        const struct ho_param *param = param_named(module_path, override->name);

        /* The fitted offsets add to any that were given, and one field cannot hold both. */
        if (param && strcmp(param->name, "offsets_db") != 0) {
            printf("%s%s = ", before, param->name);
            print_value(param, override->value);
            printf("%s", after);
            override->read = true;
        }
    }
}

/* A whole call, if the command line has any setting for it. */
static void print_call(struct request *request, const char *module_path, const char *before,
                       const char *after)
{
    HO_EACH (override, request->scenario.overrides)
        if (param_named(module_path, override->name)) {
            printf("%s%s {", before, module_path);
            print_settings(request, module_path, " ", ",");
            printf(" }%s", after);
            return;
        }
}

static void print_errors(const struct ho_channel_fit *fit)
{
    printf("-- Fitted to %d levels of %d cell%s at %d site%s, %.0f to %.0f m away, as %d means "
           "over %g m squares.\n",
           fit->levels, fit->cells, fit->cells == 1 ? "" : "s", fit->sites,
           fit->sites == 1 ? "" : "s", fit->nearest_m, fit->farthest_m, fit->places, fit->square_m);
    printf("-- RMS error:\n--   %5.2f dB on the places that were fitted\n", fit->sigma_db);
    if (fit->by_block.folds > 1)
        printf("--   %5.2f dB on held-out blocks of %g m\n", fit->by_block.error_db, fit->block_m);
    if (fit->by_site.folds > 1)
        printf("--   %5.2f dB on held-out sites, with nothing taken from their levels\n",
               fit->by_site.error_db);
    if (fit->by_site.folds > 1 && fit->offsets.count)
        printf(
            "--   %5.2f dB on held-out sites, with each cell's offset taken from its own levels\n",
            fit->by_site.levelled_db);
}

static void print_models(struct request *request, const struct ho_channel_fit *fit)
{
    printf("local fitted_pathloss = pathloss.%s {", fit->model);
    HO_EACH (parameter, fit->parameters)
        printf("%s %s = %.*f", parameter == fit->parameters.at ? "" : ",", parameter->name,
               strstr(parameter->name, "_db") ? 2 : 3, parameter->value);
    if (fit->clutter_m > 0)
        printf(", clutter_m = %g", fit->clutter_m);
    print_settings(request, ho_format(&request->scenario.scope, "pathloss.%s", fit->model), ", ",
                   "");
    printf(" }\nlocal fitted_shadowing = shadowing.map { sigma_db = %.2f", fit->sigma_db);
    if (!isnan(fit->decorrelation_m))
        printf(", decorrelation_m = %.1f", fit->decorrelation_m);
    puts(" }");
    if (!fit->offsets.count)
        return;
    puts("local fitted_offsets_db = {");
    HO_EACH (offset, fit->offsets) {
        printf("  [");
        if (offset->name)
            print_string(offset->name);
        else
            printf("%d", offset->cell);
        printf("] = %.2f,\n", offset->loss_db);
    }
    puts("}");
}

/* Of two fields with one name Lua keeps the later, so the more particular come later. */
static void print_layout(struct request *request, const struct ho_channel_fit *fit)
{
    const struct ho_module *const *module = NULL;

    for (module = registry->modules; *module; module++)
        if (((*module)->role == HO_SECTION && strcmp((*module)->kind, "fit") != 0) ||
            !strcmp((*module)->kind, "carrier"))
            print_call(request, ho_module_path(*module).text, "", "\n");
    printf("layout.file {\n  path = ");
    print_string(request->fit.sites);
    puts(",");
    print_settings(request, "cell", "  ", ",\n");
    print_settings(request, "layout.file", "  ", ",\n");
    for (module = registry->modules; *module; module++)
        if (!strcmp((*module)->kind, "antenna"))
            print_call(request, ho_module_path(*module).text, "  antenna = ", ",\n");
    printf("  pathloss = fitted_pathloss, shadowing = fitted_shadowing,%s\n}\n",
           fit->offsets.count ? " offsets_db = fitted_offsets_db," : "");
}

static void print_use(struct request *request, const struct ho_channel_fit *fit)
{
    if (request->fit.is_scenario) {
        printf("-- Give the first two to the carrier or the cells, as pathloss and shadowing.\n%s",
               fit->offsets.count ? "-- Give the offsets to layout.file as offsets_db, or add each "
                                    "to its cell's extra_loss_db.\n"
                                  : "");
    } else {
        print_layout(request, fit);
    }
    HO_EACH (override, request->scenario.overrides)
        if (!override->read && strncmp(override->name, "fit.", strlen("fit.")) != 0) {
            printf("-- The fit holds with %s = ", override->name);
            print_string(override->value);
            puts(", as on its command line.");
        }
}

static void carry_out(void *argument)
{
    struct request *request = argument;

    request->fit.options = request->scenario.options;
    request->fit.options.registry = registry;

    struct ho_channel_fit fit = ho_fit_channel(&request->scenario.scope, &request->fit);

    print_errors(&fit);
    print_models(request, &fit);
    print_use(request, &fit);
}

static int fit(int argc, char **argv)
{
    struct request request = { .fit.note = print_fit_note };

    argp_parse(&parser, argc, argv, 0, NULL, &request);
    return run_in_scope(&request.scenario.scope, carry_out, &request);
}

const struct command fit_command = { "fit", "Fit path loss and shadowing to a drive test", fit };
