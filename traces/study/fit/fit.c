#include "core/lua/script.h"
#include "core/numeric/statistics.h"
#include "models/channel/link_budget.h"
#include "models/channel/pathloss/pathloss.h"
#include "models/input/name_table.h"
#include "models/run/run_key.h"
#include "traces/study/fit/regression.h"

#include <string.h>

HO_PARAMS_OF(struct ho_fit_settings, HO_FIT_PARAMS);

HO_MODULE(ho_module, fit_module) = {
    HO_NAMED("fit", NULL),
    .doc = "How `hosim fit` treats a drive test. It has no effect on a run.",
    .role = HO_SECTION,
};

enum { LEAST_PLACES = 50, BLOCK_FOLDS = 5, MOST_SITE_FOLDS = 20 };

/* That of 10 log(distance), for places spread evenly over a factor of two. */
#define LEAST_SPREAD_DB 0.87

static const char *const term_names[HO_FIT_TERMS] = { "exponent", "weight" };

struct fitter {
    const struct ho_fit_request *request;
    struct ho_run *run;
    struct ho_sim *sim;
    const struct ho_fit_settings *settings;
    const struct ho_module *module;
    struct ho_pathloss *model;
    const struct ho_param *intercept, *terms[HO_FIT_TERMS]; /* NULL if the model lacks it */
    struct ho_regression regression;
    struct ho_channel_fit fit;
};

static void set(const struct fitter *f, const struct ho_param *param, double value)
{
    if (param)
        memcpy((char *)f->model + param->offset, &value, sizeof value);
}

static void refuse_if_given(const struct fitter *f, const struct ho_param *param)
{
    const char *name =
        param ? ho_format(&f->sim->scope, "pathloss.%s.%s", f->module->name, param->name) : NULL;

    if (name && ho_override_find(f->sim, name))
        ho_raise(&f->sim->scope, HO_BAD_ARGUMENT, "%s is what is fitted, so it cannot be given",
                 name);
}

static void choose_model(struct fitter *f)
{
    const struct ho_scenario *scenario = f->sim->scenario;
    struct ho_phrase chosen = ho_choice_name(HO_FIT_MODELS, f->settings->model);
    const char *usual =
        scenario->buildings || scenario->terrain ? "buildings" : "floating_intercept";

    f->module =
        ho_module_find(f->sim->registry, "pathloss", f->settings->model < 0 ? usual : chosen.text);
    if (!strcmp(f->module->name, "buildings") && !scenario->buildings && !scenario->terrain)
        ho_raise(&f->sim->scope, HO_BAD_INPUT,
                 "%s: the model needs `buildings` or `terrain`; give a scenario that has them",
                 f->request->sites);
    f->model = ho_script_default(f->sim, f->module);
    f->intercept = ho_param_find(f->module, "intercept_db");
    if (!f->intercept)
        f->intercept = ho_param_find(f->module, "loss_at_1m_db");
    refuse_if_given(f, f->intercept);
    set(f, f->intercept, 0);
    for (int term = 0; term < HO_FIT_TERMS; term++)
        if ((f->terms[term] = ho_param_find(f->module, term_names[term]))) {
            refuse_if_given(f, f->terms[term]);
            f->regression.min[term] = f->terms[term]->min;
            f->regression.max[term] = f->terms[term]->max;
        }
    f->regression.has_intercept = f->intercept;
    f->regression.has_offsets = f->settings->offsets;
}

/* The model's loss with one of its terms at 1, or none, and the others at 0. */
static void apply_model(const struct fitter *f, int only, struct ho_path *path)
{
    for (int term = 0; term < HO_FIT_TERMS; term++)
        set(f, f->terms[term], term == only);
    ho_pathloss_apply(path, 1);
}

/* Every model that can be fitted is linear in its parameters, so the link budget itself gives the
 * columns of the regression. The places are one cell's, and fill at most a block. */
static void measure(const struct fitter *f, struct ho_place *places, int count)
{
    const struct ho_sampling *sampling = &f->run->network.radio.sampling;
    const struct ho_cell *cell = places->cell;
    const struct ho_freq_layer *layer = ho_layer_of(cell->carrier);
    const struct ho_emitter *emitter = layer->emitters[cell->index];
    struct ho_mast *mast = layer->masts.at[layer->rows[cell->index].mast];
    const struct ho_pathloss_model *model = ho_module_of(f->model);
    struct ho_track track = { .sampling = sampling, .stride = 1 };
    struct ho_path path = { 0 }; /* an antenna may read angles that it did not ask for */
    _Alignas(64) ho_lanes dbm, beam, base_db;

    for (int i = 0; i < HO_LANES; i++) {
        struct ho_vector at = places[i < count ? i : 0].at_m;

        track.x_m[i] = (float)(at.x - sampling->origin_x_m);
        track.y_m[i] = (float)(at.y - sampling->origin_y_m);
        track.z_m[i] = (float)at.z;
        track.terrain_m[i] = places[i < count ? i : 0].terrain_m;
        track.top_m = fmaxf(track.top_m, track.z_m[i]);
    }
    if (mast->pathloss != f->model) {
        mast->pathloss = f->model;
        if (model->mount)
            model->mount(f->model, sampling, mast);
    }
    ho_path_trace(&path, mast, &track);
    apply_model(f, -1, &path);
    memcpy(base_db, path.loss_db, sizeof base_db);
    emitter->radiate(emitter, &path, dbm, beam);
    for (int i = 0; i < count; i++)
        places[i].loss_db = dbm[i] - places[i].dbm;
    for (int term = 0; term < HO_FIT_TERMS; term++) {
        apply_model(f, term, &path);
        for (int i = 0; i < count; i++)
            places[i].term_db[term] = path.loss_db[i] - base_db[i];
    }
}

/* Above its clutter_m a model leaves the law that is fitted, so that is raised for a flight. */
static void raise_clutter(struct fitter *f, struct ho_places places)
{
    const struct ho_param *param = ho_param_find(f->module, "clutter_m");
    double clutter_m = INFINITY, top_m = 0;

    if (param)
        memcpy(&clutter_m, (char *)f->model + param->offset, sizeof clutter_m);
    HO_EACH (place, places)
        top_m = fmax(top_m, place->at_m.z);
    if (!param || top_m <= clutter_m)
        return;
    if (ho_override_find(f->sim, "pathloss.buildings.clutter_m"))
        ho_raise(&f->sim->scope, HO_BAD_INPUT,
                 "%s: its levels reach a height of %.0f m, and the law that is fitted ends at "
                 "clutter_m; raise that, or leave it unset",
                 f->request->log, top_m);
    set(f, param, f->fit.clutter_m = param->max);
}

static void gather_places(struct fitter *f)
{
    struct ho_places places =
        ho_places_read(f->sim, f->request->log, f->request->sites, f->settings);

    if (places.count < LEAST_PLACES)
        ho_raise(
            &f->sim->scope, HO_BAD_INPUT,
            "%s: too few levels to fit: they give %d means over squares of %g m, and it takes %d",
            f->request->log, places.count, f->settings->square_m, LEAST_PLACES);
    raise_clutter(f, places);
    for (int first = 0, end = 0; first < places.count; first = end) {
        while (end < places.count && end - first < HO_LANES &&
               places.at[end].cell == places.at[first].cell)
            end++;
        measure(f, places.at + first, end - first);
    }
    f->regression.places = places;
    f->fit.places = places.count;
    f->fit.nearest_m = INFINITY;
    HO_EACH (place, places) {
        f->fit.levels += place->levels;
        f->fit.cells += place == places.at || place->cell != place[-1].cell;
        f->fit.nearest_m = fmin(f->fit.nearest_m, ho_ground_m(place->cell, place->at_m));
        f->fit.farthest_m = fmax(f->fit.farthest_m, ho_ground_m(place->cell, place->at_m));
    }
}

static void check_solution(const struct fitter *f, const struct ho_solution *solution)
{
    struct ho_scope *scope = &f->sim->scope;
    const char *log = f->request->log;
    double exponent = solution->factor[HO_EXPONENT];

    if (solution->spread_db[HO_EXPONENT] < LEAST_SPREAD_DB)
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: too narrow a range of distance to show an exponent: the levels are %.0f to "
                 "%.0f m from their cells, and %s must spread over a factor of two; "
                 "if the cells' powers are known, use fit.model=ci fit.offsets=false",
                 log, f->fit.nearest_m, f->fit.farthest_m,
                 f->settings->offsets ? "a cell's own" : "they");
    if (exponent == f->terms[HO_EXPONENT]->min || exponent == f->terms[HO_EXPONENT]->max)
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: the levels %s with distance; are the cells' names, positions and azimuths in "
                 "%s right?",
                 log, exponent > 0 ? "fall impossibly fast" : "do not fall", f->request->sites);
    if (f->intercept && !(solution->intercept_db >= f->intercept->min &&
                          solution->intercept_db <= f->intercept->max))
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: the loss at 1 m comes out as %.0f dB; are the cells' powers in %s right?",
                 log, solution->intercept_db, f->request->sites);
    if (f->terms[HO_WEIGHT] && solution->factor[HO_WEIGHT] == 0)
        ho_note(f->sim,
                ho_format(scope,
                          "%s: levels are no lower behind buildings or hills, so weight is 0",
                          log));
}

static void list_offsets(struct fitter *f, const struct ho_solution *solution)
{
    struct ho_scope *scope = &f->sim->scope;
    struct ho_name_table names = { 0 };
    int *uses = ho_alloc(scope, f->regression.cells * sizeof *uses);

    HO_EACH (cell, f->sim->scenario->cells)
        if ((*cell)->name)
            uses[ho_name_table_enrol(scope, &names, (struct ho_tagged_name){ (*cell)->name, 0 })]++;
    HO_EACH (place, f->regression.places) {
        const struct ho_cell *cell = place->cell;

        if (place != f->regression.places.at && cell == place[-1].cell)
            continue;

        bool named =
            cell->name &&
            uses[ho_name_table_enrol(scope, &names, (struct ho_tagged_name){ cell->name, 0 })] == 1;

        HO_PUSH(scope, f->fit.offsets,
                (struct ho_cell_offset){ named ? cell->name : NULL, cell->object.id,
                                         solution->offset_db[cell->object.id] });
    }
}

static void fit_shadowing(struct fitter *f, const struct ho_solution *solution)
{
    struct ho_scope *scope = &f->sim->scope;
    double squares = 0, closest_m = NAN;

    HO_EACH (place, f->regression.places) {
        place->residual_db = ho_residual_db(solution, place);
        squares += place->residual_db * place->residual_db;
    }
    f->fit.sigma_db = sqrt(squares / f->fit.places);
    f->fit.decorrelation_m = ho_decorrelation_m(f->regression.places, &closest_m);
    if (!(f->fit.decorrelation_m > closest_m)) {
        f->fit.decorrelation_m = NAN;
        ho_note(f->sim,
                ho_format(scope, "%s: decorrelation_m is left unset, since %s", f->request->log,
                          isnan(closest_m)
                              ? "no cell has enough places"
                              : ho_format(scope,
                                          "the correlation does not pass 1/e at the distances "
                                          "between its places, from %.0f m up",
                                          closest_m)));
    }
}

/* Far levels pull hardest on the exponent, and are the likeliest to be of another cell. */
static void check_far_places(const struct fitter *f)
{
    struct ho_tally far = { 0 };

    HO_EACH (place, f->regression.places)
        if (ho_ground_m(place->cell, place->at_m) > f->fit.farthest_m / 2)
            ho_tally_add(&far, place->residual_db);
    if (fabs(far.mean) > fmax(f->fit.sigma_db, 1))
        ho_note(
            f->sim,
            ho_format(
                &f->sim->scope,
                "%s: beyond %.0f m the levels are %.0f dB %s the fit on average, and bend it; they "
                "may be of other cells with the same names, and fit.max_distance_m leaves them out",
                f->request->log, f->fit.farthest_m / 2, fabs(far.mean),
                far.mean < 0 ? "above" : "below"));
}

static void list_parameters(struct fitter *f, const struct ho_solution *solution)
{
    struct ho_scope *scope = &f->sim->scope;

    if (f->intercept)
        HO_PUSH(scope, f->fit.parameters,
                (struct ho_fitted){ f->intercept->name, solution->intercept_db });
    for (int term = 0; term < HO_FIT_TERMS; term++)
        if (f->terms[term])
            HO_PUSH(scope, f->fit.parameters,
                    (struct ho_fitted){ term_names[term], solution->factor[term] });
    if (ho_param_find(f->module, "sigma_db"))
        HO_PUSH(scope, f->fit.parameters, (struct ho_fitted){ "sigma_db", f->fit.sigma_db });
}

/* Neighbouring levels share their shadowing, so rows that were held out at random would flatter. */
static void hold_out(struct fitter *f)
{
    struct ho_regression *r = &f->regression;
    int *numbers = ho_alloc(r->scope, (r->cells + 1) * sizeof *numbers); /* by site, from 1 */

    /* No two blocks of a fold touch, even at a corner. */
    HO_EACH (place, r->places) {
        int64_t step = llrint(floor(place->at_m.x / f->fit.block_m) +
                              2 * floor(place->at_m.y / f->fit.block_m));

        place->fold = (int)((step % BLOCK_FOLDS + BLOCK_FOLDS) % BLOCK_FOLDS);
    }
    f->fit.by_block = ho_hold_out(r, BLOCK_FOLDS);
    if (f->fit.by_block.folds < 2)
        ho_note(f->sim,
                ho_format(r->scope,
                          "%s: it covers too few blocks of %g m to hold any out; lower fit.block_m",
                          f->request->log, f->fit.block_m));
    HO_EACH (place, r->places) {
        if (!numbers[place->cell->site])
            numbers[place->cell->site] = ++f->fit.sites;
        place->fold = numbers[place->cell->site] % MOST_SITE_FOLDS;
    }
    f->fit.by_site = ho_hold_out(r, MOST_SITE_FOLDS);
}

static void carry_out(void *argument)
{
    struct fitter *f = argument;
    struct ho_sim *sim = f->sim;

    f->settings = ho_script_section(sim, &ho_fit_module);
    f->regression = (struct ho_regression){ &sim->scope, .cells = sim->scenario->cells.count };
    choose_model(f);
    HO_EACH (override, sim->overrides)
        if (!ho_override_find(sim, override->name)->read)
            ho_refuse_unread(sim, override);
    f->fit = (struct ho_channel_fit){ f->module->name, .square_m = f->settings->square_m,
                                      .block_m = f->settings->block_m };
    gather_places(f);

    struct ho_solution solution = ho_regress(&f->regression, HO_NO_FOLD);

    check_solution(f, &solution);
    fit_shadowing(f, &solution);
    check_far_places(f);
    list_parameters(f, &solution);
    if (f->settings->offsets)
        list_offsets(f, &solution);
    hold_out(f);
}

struct ho_channel_fit ho_fit_channel(struct ho_scope *scope, const struct ho_fit_request *request)
{
    struct ho_run_options options = request->options;
    struct ho_override overrides[options.override_count + 1];
    struct ho_error error = { 0 };

    options.path = request->sites;
    options.allow_unread = true;
    if (!request->is_scenario) {
        for (int i = 0; i < options.override_count; i++)
            overrides[i] = options.overrides[i];
        overrides[options.override_count++] =
            (struct ho_override){ .name = "layout.file.path", .value = request->sites };
        options.overrides = overrides;
        options.text = "layout.file {}";
    }

    struct fitter f = { request, .run = ho_run_open(&options, &error) };

    if (!f.run)
        ho_pass_on(scope, &error);
    ho_run_entrust(scope, f.run);
    f.sim = &f.run->sim;
    if ((request->note && !ho_run_listen(f.run, &ho_note_topic, request->note, request->context)) ||
        !ho_try(&f.sim->scope, carry_out, &f))
        ho_pass_on(scope, ho_run_error(f.run));
    return f.fit;
}
