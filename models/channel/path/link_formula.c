#include "models/channel/path/link_formula.h"

#include "core/base/suggest.h"
#include "models/config/formula.h"

#include <string.h>

/* Beyond these, powers would leave the range of a float. */
enum { LEAST_LOSS_DB = -100, MOST_LOSS_DB = 1000 };

/* The likeliest first, as a field is found by its name. */
/* clang-format off */
#define LINK_FIELDS(X) \
    X(distance_m) X(ground_m) X(freq_mhz) X(x_m) X(y_m) X(z_m) X(t_s) X(sample) X(ue) X(site) \
    X(carrier) X(site_x_m) X(site_y_m) X(site_z_m) X(los) X(sigma_db)
/* clang-format on */
#define AS_INDEX(name) FIELD_##name,
#define AS_TEXT(name) #name,
enum { LINK_FIELDS(AS_INDEX) FIELD_COUNT };

/* It is the function's argument too, so that a call makes no table. */
struct ho_link_formula {
    struct ho_formula *formula;
    int reference; /* to itself */

    /* The call under way, or else the latest. */
    const struct ho_mast *mast;
    struct ho_rng rng;
    double fields[FIELD_COUNT], loss_db;
};

static int read_field(lua_State *lua)
{
    static const char *const names[] = { LINK_FIELDS(AS_TEXT) };
    const struct ho_link_formula *link = lua_touserdata(lua, 1);
    const char *name = luaL_checkstring(lua, 2);
    int field = 0;

    while (field < FIELD_COUNT && strcmp(name, names[field]) != 0)
        field++;
    if (field == FIELD_COUNT) {
        struct ho_suggestion suggestion = { .word = name };

        for (int i = 0; i < FIELD_COUNT; i++)
            ho_suggest(&suggestion, names[i]);
        ho_refuse(ho_script_sim(lua), NULL, "a link has no field \"%s\"%s", name,
                  ho_suggestion_hint(&suggestion).text);
    }
    if (field == FIELD_ue)
        ho_script_push_object(lua, (void *)link->formula->ue);
    else if (field == FIELD_carrier)
        ho_script_push_object(lua, (void *)link->mast->carrier);
    else if (field == FIELD_sample || field == FIELD_site)
        lua_pushinteger(lua, (lua_Integer)link->fields[field]);
    else
        lua_pushnumber(lua, link->fields[field]);
    return 1;
}

static int write_field(lua_State *lua)
{
    ho_refuse(ho_script_sim(lua), NULL, "a link is read-only; copy its field into a local");
}

struct ho_link_formula *ho_link_formula_make(struct ho_sim *sim, const void *owner,
                                             const char *name, int function)
{
    lua_State *lua = sim->script->lua;
    struct ho_link_formula *link = lua_newuserdatauv(lua, sizeof *link, 0);

    if (luaL_newmetatable(lua, "link")) {
        lua_pushcfunction(lua, read_field);
        lua_setfield(lua, -2, "__index");
        lua_pushcfunction(lua, write_field);
        lua_setfield(lua, -2, "__newindex");
        lua_pushboolean(lua, false);
        lua_setfield(lua, -2, "__metatable");
    }
    lua_setmetatable(lua, -2);
    *link = (struct ho_link_formula){
        .formula = ho_formula_make((struct ho_formula){
            sim, owner, name, function, .min = LEAST_LOSS_DB, .max = MOST_LOSS_DB }),
        .reference = luaL_ref(lua, LUA_REGISTRYINDEX),
    };
    return link;
}

static double evaluate(const struct ho_link_formula *link)
{
    lua_State *lua = ho_formula_begin(link->formula);

    lua_rawgeti(lua, LUA_REGISTRYINDEX, link->reference);
    ho_formula_call(link->formula, link->rng, (int64_t)link->fields[FIELD_sample], 1, 1);

    double loss_db = ho_formula_result(link->formula, -1, "a loss");

    lua_pop(lua, 1);
    return loss_db;
}

static void describe(double *fields, const struct ho_path *path, int lane, int64_t sample)
{
    const struct ho_track *track = path->track;
    const struct ho_mast *mast = path->mast;
    const struct ho_sampling *sampling = track->sampling;
    double ground_m = path->ground_m[lane];
    double above_m =
        (double)track->z_m[lane] - mast->z_m + track->terrain_m[lane] - mast->terrain_m;

    fields[FIELD_distance_m] = fmax(1, sqrt(ground_m * ground_m + above_m * above_m));
    fields[FIELD_ground_m] = ground_m;
    fields[FIELD_freq_mhz] = mast->carrier->freq_mhz;
    fields[FIELD_x_m] = sampling->origin_x_m + track->x_m[lane];
    fields[FIELD_y_m] = sampling->origin_y_m + track->y_m[lane];
    fields[FIELD_z_m] = track->z_m[lane];
    fields[FIELD_t_s] = ho_to_seconds(sample * track->sampling->interval);
    fields[FIELD_sample] = (double)sample;
    fields[FIELD_site] = mast->site;
    fields[FIELD_site_x_m] = sampling->origin_x_m + mast->x_m;
    fields[FIELD_site_y_m] = sampling->origin_y_m + mast->y_m;
    fields[FIELD_site_z_m] = mast->z_m;
    fields[FIELD_los] = path->los[lane];
    fields[FIELD_sigma_db] = path->sigma_db[lane];
}

void ho_link_formula_add(struct ho_link_formula *link, struct ho_path *path)
{
    const struct ho_track *track = path->track;
    const struct ho_scenario *scenario = track->sampling->scenario;
    struct ho_formula *formula = link->formula;
    int64_t last = scenario->end / scenario->sample_interval;

    if (link->mast)
        ho_formula_compare(formula, link->loss_db, evaluate(link));
    formula->ue = track->ue ? scenario->ues.at[track->ue - 1] : NULL;
    link->mast = path->mast;
    link->rng = ho_run_rng(formula->sim, formula->name, track->ue,
                           path->mast->site * HO_MAX_CARRIERS + path->mast->carrier->object.id);
    for (int i = 0; i < HO_LANES; i++) {
        int64_t sample = ho_lane_sample(track, i);

        if (i == 0 || sample <= last) { /* past the run's end, the last value holds */
            sample = sample < last ? sample : last;
            formula->t = sample * scenario->sample_interval;
            describe(link->fields, path, i, sample);
            link->loss_db = evaluate(link);
        }
        path->loss_db[i] += (float)link->loss_db;
    }
}
