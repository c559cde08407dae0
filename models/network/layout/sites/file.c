#include "models/geometry/geo.h"
#include "models/input/filter.h"
#include "models/network/layout/sites/site_list.h"

HO_PARAMS_OF(struct ho_site_list_params, HO_SITE_LIST_PARAMS);

static bool is_at_zero(const struct ho_site_row *row)
{
    return row->at.x == 0 && row->at.y == 0;
}

/* Latitude and longitude 0 stand for no position, unless the other sites are near there. */
static void place_cells(struct ho_site_list *s)
{
    bool zero_is_none = false;
    int kept = 0;

    HO_EACH (row, s->rows)
        zero_is_none |= s->sheet.in_degrees && ho_geo_distance_km(0, 0, row->at.y, row->at.x) > 500;
    HO_EACH (row, s->rows) {
        if (zero_is_none && is_at_zero(row)) {
            s->unplaced++;
            continue;
        }

        const char *fault =
            s->sheet.in_degrees ? ho_geo_project(s->sim, row->at.y, row->at.x, &row->at) : NULL;

        s->table->line = row->line;
        if (fault)
            ho_table_refuse(s->table, "%s (`where` or `radius_km` can leave rows out)", fault);
        if (row->azimuth_is_minus_1 && !s->signed_azimuths) { /* a mark for none */
            row->cell->azimuth_deg = s->p->cell->azimuth_deg;
            s->gaps[AZIMUTH]++;
        }
        row->cell->x_m += row->at.x;
        row->cell->y_m += row->at.y;
        s->rows.at[kept++] = *row;
    }
    s->rows.count = kept;
}

static void note_what_was_assumed(const struct ho_site_list *s)
{
    for (int q = 0; q < QUANTITIES; q++)
        if (s->gaps[q])
            NOTE(s, "%s is missing in %d of %d rows, which take the layout's own",
                 s->table->headings.at[s->sheet.column[q]].text, s->gaps[q], s->rows.count);
    if (s->outside)
        NOTE(s, "left out %d of %d rows, beyond radius_km", s->outside, s->outside + s->rows.count);
    if (s->unplaced)
        NOTE(s, "skipped %d of %d rows, which have no position", s->unplaced,
             s->unplaced + s->rows.count);
    if (s->merges_licences)
        NOTE(s, "%s",
             "a sector's rows for several frequencies or operators are one cell, and all cells "
             "share a channel; `carriers` or `where` can part them");
    else if (s->frequencies.labels.count > 1 && s->shares_carrier && !has(s, CHANNEL))
        NOTE(s, "rows at %s and %s are on one carrier%s; `carriers` can part them",
             s->frequencies.labels.at[0].name, s->frequencies.labels.at[1].name,
             ho_site_list_is_open(s, CHANNEL) ? ", in a channel for each" : "");
    if (s->operators.labels.count > 1)
        NOTE(s, "%s names %d operators, and a UE may use the cells of all; `where` can keep one",
             ho_sheet_heading(&s->sheet, OPERATOR), s->operators.labels.count);
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;
    struct ho_site_list s = { .sim = sim, .p = p };
    bool any = false;

    if (!isnan(p->lat_deg) != !isnan(p->radius_km) || !isnan(p->lon_deg) != !isnan(p->radius_km))
        ho_refuse(sim, p, "give lat_deg, lon_deg and radius_km together");
    HO_EACH (pair, p->carriers)
        if (!pair->object || pair->object->module != &ho_carrier_module)
            ho_refuse(sim, p, "write carriers = { [frequency] = a carrier, ... }");
    HO_EACH (pair, p->offsets_db)
        if (pair->object || pair->value.text || !(fabs(pair->value.number) <= 300))
            ho_refuse(
                sim, p,
                "write offsets_db = { [\"a cell's name\"] = a number from -300 to 300, ... }");
    if (!isnan(p->power_dbm) && !ho_override_find(sim, "cell.power_dbm"))
        p->cell->power_dbm = p->power_dbm;
    ho_site_list_open(&s);

    struct ho_filter filter = ho_filter(s.table, p, &p->where);

    for (; ho_sheet_next(&s.sheet); any = true)
        if (ho_filter_passes(&filter))
            ho_site_list_read_row(&s);
    if (!s.rows.count && s.outside)
        ho_refuse(sim, p, "%s has no row within %g km of latitude %.9g, longitude %.9g%s", p->path,
                  p->radius_km, p->lat_deg, p->lon_deg,
                  s.inside_if_swapped ? "; are latitude and longitude swapped?" : "");
    if (!s.rows.count)
        ho_refuse(sim, p, "%s has no row %s", p->path,
                  s.unplaced ? "with a position"
                  : any      ? "that meets `where`"
                             : "under its header");
    place_cells(&s);
    ho_site_list_part_frequencies(&s);
    ho_site_list_add_cells(&s);
    ho_geo_declare(sim, p->path, s.sheet.in_degrees);
    note_what_was_assumed(&s);
}

HO_MODULE(ho_module, layout_file) = {
    HO_NAMED("layout", "file"),
    .doc = "A cell for each row or point of a site list, in latitude and longitude or in metres.",
    .role = HO_ENTITY,
    .make = make,
};
