#include "models/input/gdal/raster_file.h"

#include "models/geometry/geo.h"
#include "models/input/gdal/dataset.h"

/* Positions are transformed exactly at the corners of a patch of values, and linearly within it,
 * which errs by centimetres over 1 km. A patch's pixels are read together. */
enum { PATCH_VALUES = 32, PATCH_PIXELS = 512, PATCH_M = 1000 };
enum { MOST_BLOCK_PIXELS = 1 << 27, EDGE_POINTS = 16 };

struct job {
    struct ho_raster_file *file;
    const char *crs;
    struct ho_box box;
    double pixel_m;
    int band;
    struct ho_raster raster;
    HO_LIST(float) pixels;
    struct ho_vector at;
};

struct pixel {
    double column, row; /* from the file's first corner */
};

static void apply(const double *affine, double *x, double *y)
{
    double old_x = *x;

    *x = affine[0] + affine[1] * old_x + affine[2] * *y;
    *y = affine[3] + affine[4] * old_x + affine[5] * *y;
}

static void open_file(void *self)
{
    struct job *job = self;
    struct ho_raster_file *file = job->file;
    struct ho_gdal *gdal = file->gdal;
    const struct ho_libgdal *call = &gdal->call;
    int block[2] = { 0 };

    ho_gdal_open(gdal, HO_GDAL_OF_RASTER);
    file->band_count = call->GDALGetRasterCount(gdal->dataset);
    file->columns = call->GDALGetRasterXSize(gdal->dataset);
    file->rows = call->GDALGetRasterYSize(gdal->dataset);
    if (!file->band_count)
        ho_gdal_refuse(gdal, "it holds several rasters or none; take one out with gdal_translate");
    if (call->GDALGetGeoTransform(gdal->dataset, file->to_crs) ||
        !call->GDALInvGeoTransform(file->to_crs, file->to_pixel))
        ho_gdal_refuse(gdal, "it does not say where its pixels are; keep its world file beside it");
    ho_gdal_set_crs(gdal, job->crs, call->GDALGetSpatialRef(gdal->dataset));

    void *band = call->GDALGetRasterBand(gdal->dataset, 1);

    file->unit = ho_format(&gdal->sim->scope, "%s", call->GDALGetRasterUnitType(band));
    file->is_picture = call->GDALGetRasterColorInterpretation(band) == HO_GCI_RedBand;
    call->GDALGetBlockSize(band, &block[0], &block[1]);
    if ((double)block[0] * block[1] > MOST_BLOCK_PIXELS)
        ho_gdal_refuse(gdal, "it is stored in blocks of over 134 million pixels, which is the "
                             "limit; convert it with gdal_translate -co TILED=YES");
}

struct ho_raster_file *ho_raster_file_open(struct ho_sim *sim, const char *path, const char *crs)
{
    struct ho_raster_file *file = ho_alloc(&sim->scope, sizeof *file);

    *file = (struct ho_raster_file){
        .scale = 1, .least = -1e38, .most = 1e38, .gdal = ho_gdal_load(sim, path)
    };
    ho_gdal_do(file->gdal, open_file, &(struct job){ file, .crs = crs });
    return file;
}

/* NaN where the file's coordinate system does not reach. */
static struct pixel pixel_at(const struct ho_raster_file *file, double x_m, double y_m)
{
    const struct ho_gdal *gdal = file->gdal;
    double x = x_m, y = y_m, middle_x = file->columns / 2.0, middle_y = file->rows / 2.0;

    if (gdal->from_degrees) {
        if (!ho_geo_unproject(gdal->sim, (struct ho_vector){ x_m, y_m, 0 }, &y, &x) ||
            !gdal->call.OCTTransform(gdal->from_degrees, 1, &x, &y, NULL))
            return (struct pixel){ NAN, NAN };
        apply(file->to_crs, &middle_x, &middle_y);
        if (gdal->call.OSRIsGeographic(gdal->crs))
            x = middle_x + remainder(x - middle_x, 360);
    }
    apply(file->to_pixel, &x, &y);
    return (struct pixel){ x, y };
}

/* Returns NULL, or why it has no place in the scenario. */
static const char *place_of(const struct ho_raster_file *file, struct pixel pixel,
                            struct ho_vector *at_m)
{
    const struct ho_gdal *gdal = file->gdal;
    double x = pixel.column, y = pixel.row;

    apply(file->to_crs, &x, &y);
    *at_m = (struct ho_vector){ x, y, 0 };
    if (!gdal->to_degrees)
        return NULL;
    if (!gdal->call.OCTTransform(gdal->to_degrees, 1, &x, &y, NULL) || fabs(x) > 360)
        return "it lies outside its coordinate system; if it is in another, give that as crs";
    return ho_geo_locate(gdal->sim, y, x, at_m);
}

static void find_extent(void *self)
{
    struct job *job = self;
    const struct ho_raster_file *file = job->file;
    struct ho_box *box = &job->box;
    struct pixel middle = { file->columns / 2.0, file->rows / 2.0 };
    struct ho_vector at_m, east_m, south_m;
    const char *fault = place_of(file, middle, &at_m);
    bool is_cut = fault;

    *box = (struct ho_box){ INFINITY, INFINITY, -INFINITY, -INFINITY };
    for (int i = 0; i <= EDGE_POINTS; i++)
        for (int j = 0; j <= EDGE_POINTS; j++) {
            struct pixel pixel = { (double)file->columns * i / EDGE_POINTS,
                                   (double)file->rows * j / EDGE_POINTS };

            if (place_of(file, pixel, &at_m))
                is_cut = true;
            else
                *box = ho_box_around(*box, (struct ho_box){ at_m.x, at_m.y, at_m.x, at_m.y });
        }
    if (is_cut) {
        struct pixel origin = pixel_at(file, 0, 0);

        *box = (struct ho_box){ -HO_GEO_FARTHEST_M, -HO_GEO_FARTHEST_M, HO_GEO_FARTHEST_M,
                                HO_GEO_FARTHEST_M };
        if (fabs(origin.column - middle.column) <= middle.column &&
            fabs(origin.row - middle.row) <= middle.row)
            middle = origin;
    }
    if ((fault = place_of(file, middle, &at_m)) ||
        (fault = place_of(file, (struct pixel){ middle.column + 1, middle.row }, &east_m)) ||
        (fault = place_of(file, (struct pixel){ middle.column, middle.row + 1 }, &south_m)))
        ho_gdal_refuse(file->gdal, fault);
    job->pixel_m = fmin(hypot(east_m.x - at_m.x, east_m.y - at_m.y),
                        hypot(south_m.x - at_m.x, south_m.y - at_m.y));
    if (!(job->pixel_m >= 1e-3))
        ho_gdal_refuse(file->gdal, "its pixels are under 1 mm wide; if it is in degrees, give "
                                   "crs = \"EPSG:4326\"");
}

struct ho_box ho_raster_file_extent(struct ho_raster_file *file, double *pixel_m)
{
    struct job job = { .file = file };

    ho_geo_declare(file->gdal->sim, file->gdal->path, file->gdal->to_degrees);
    ho_gdal_do(file->gdal, find_extent, &job);
    *pixel_m = job.pixel_m;
    return job.box;
}

/* The pixels around those, as a raster whose metres are pixels. It has no values if there are none.
 * They are read at full resolution, since overviews may be other files. */
static struct ho_raster read_window(struct job *job, const struct pixel *pixels, int count)
{
    struct ho_gdal *gdal = job->file->gdal;
    const struct ho_libgdal *call = &gdal->call;
    struct pixel low = { INFINITY, INFINITY }, high = { -INFINITY, -INFINITY };

    for (const struct pixel *p = pixels; p < pixels + count; p++) {
        low = (struct pixel){ fmin(low.column, p->column), fmin(low.row, p->row) };
        high = (struct pixel){ fmax(high.column, p->column), fmax(high.row, p->row) };
    }
    low = (struct pixel){ fmax(floor(low.column) - 1, 0), fmax(floor(low.row) - 1, 0) };

    double columns = fmin(ceil(high.column) + 1, job->file->columns) - low.column,
           rows = fmin(ceil(high.row) + 1, job->file->rows) - low.row;

    if (!(columns > 0 && rows > 0 && columns * rows <= HO_MAX_RASTER_VALUES))
        return (struct ho_raster){ 0 };
    while (job->pixels.count < columns * rows)
        HO_PUSH(&gdal->sim->scope, job->pixels, 0);

    struct ho_raster window = { low.column + 0.5, low.row + 0.5, 1,
                                (int)columns,     (int)rows,     job->pixels.at };
    void *band = call->GDALGetRasterBand(gdal->dataset, job->band);
    int has_no_data = false;
    float no_data = (float)call->GDALGetRasterNoDataValue(band, &has_no_data);
    double scale = call->GDALGetRasterScale(band, NULL),
           offset = call->GDALGetRasterOffset(band, NULL);

    if (call->GDALRasterIO(band, HO_GF_Read, (int)low.column, (int)low.row, window.columns,
                           window.rows, window.values, window.columns, window.rows, HO_GDT_Float32,
                           0, 0))
        ho_gdal_refuse(gdal, "it is damaged or cut short");
    for (int i = 0; i < window.columns * window.rows; i++) {
        double value = (window.values[i] * scale + offset) * job->file->scale;
        bool is_data = !(has_no_data && window.values[i] == no_data);
        bool is_known = is_data && value >= job->file->least && value <= job->file->most;

        if (is_data && value > job->file->most && window.values[i] != 9999 &&
            window.values[i] < INT16_MAX)
            job->file->excess = fmax(job->file->excess, value);
        window.values[i] = is_known ? (float)value : NAN;
    }
    return window;
}

static struct pixel between(struct pixel a, struct pixel b, double part)
{
    return (struct pixel){ a.column + (b.column - a.column) * part,
                           a.row + (b.row - a.row) * part };
}

static void read_patch(struct job *job, int column, int row, int side)
{
    struct ho_raster *raster = &job->raster;
    struct pixel corners[4], pixels[PATCH_VALUES * PATCH_VALUES] = { 0 };

    for (int i = 0; i < 4; i++)
        corners[i] = pixel_at(job->file, raster->x_m + (column + side * (i & 1)) * raster->step_m,
                              raster->y_m + (row + side * (i >> 1)) * raster->step_m);
    for (int up = 0; up < side; up++)
        for (int across = 0; across < side; across++)
            pixels[up * side + across] =
                between(between(corners[0], corners[1], (double)across / side),
                        between(corners[2], corners[3], (double)across / side), (double)up / side);

    struct ho_raster window = read_window(job, pixels, side * side);

    for (int up = 0; up < side && row + up < raster->rows; up++)
        for (int across = 0; across < side && column + across < raster->columns; across++) {
            struct pixel at = pixels[up * side + across];

            raster->values[(row + up) * raster->columns + column + across] =
                window.values ? ho_raster_at(&window, at.column, at.row) : NAN;
        }
}

static void read_band(void *self)
{
    struct job *job = self;

    find_extent(job);

    double patch_m = fmin(PATCH_M, PATCH_PIXELS * job->pixel_m);
    int side = (int)fmax(1, fmin(PATCH_VALUES, patch_m / job->raster.step_m));

    /* From the north, as files are stored. */
    for (int row = (job->raster.rows - 1) / side * side; row >= 0; row -= side)
        for (int column = 0; column < job->raster.columns; column += side)
            read_patch(job, column, row, side);
}

struct ho_raster ho_raster_file_read(struct ho_raster_file *file, int band, struct ho_box box,
                                     double step_m)
{
    struct ho_scope *scope = &file->gdal->sim->scope;
    struct ho_point anchor = { 0 };

    if (!file->gdal->to_degrees && fabs(file->to_crs[1] - step_m) < 1e-6) {
        anchor = (struct ho_point){ 0.5, 0.5 };
        apply(file->to_crs, &anchor.x_m, &anchor.y_m);
    }

    double x_m = anchor.x_m + floor((box.x_min_m - anchor.x_m) / step_m) * step_m,
           y_m = anchor.y_m + floor((box.y_min_m - anchor.y_m) / step_m) * step_m;
    double columns = fmax(2, ceil((box.x_max_m - x_m) / step_m) + 1),
           rows = fmax(2, ceil((box.y_max_m - y_m) / step_m) + 1);

    if (band < 1 || band > file->band_count)
        ho_raise(scope, HO_BAD_INPUT, "%s: it has no band %d, only %d", file->gdal->path, band,
                 file->band_count);
    if (!(columns * rows <= HO_MAX_RASTER_VALUES))
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: %.0f by %.0f values, %g m apart, are over the limit of %d; take a longer "
                 "step or a smaller area",
                 file->gdal->path, columns, rows, step_m, HO_MAX_RASTER_VALUES);

    struct job job = { file, .band = band,
                       .raster = { x_m, y_m, step_m, (int)columns, (int)rows,
                                   ho_alloc(scope, (size_t)(columns * rows) * sizeof(float)) } };

    ho_gdal_do(file->gdal, read_band, &job);
    ho_free(scope, job.pixels.at);
    return job.raster;
}

const char *ho_raster_file_label(struct ho_raster_file *file, int band)
{
    const struct ho_libgdal *call = &file->gdal->call;

    return call->GDALGetDescription(call->GDALGetRasterBand(file->gdal->dataset, band));
}

static void read_pixels(void *self)
{
    struct job *job = self;

    job->raster =
        read_window(job, (struct pixel[]){ { 0, 0 }, { job->file->columns, job->file->rows } }, 2);
    if (!job->raster.values)
        ho_gdal_refuse(
            job->file->gdal,
            "it has more than the limit of 16,777,216 pixels; crop it with gdal_translate");
}

struct ho_raster ho_raster_file_pixels(struct ho_raster_file *file, int band)
{
    struct job job = { file, .band = band };

    ho_gdal_do(file->gdal, read_pixels, &job);
    return job.raster;
}

static void find_position(void *self)
{
    struct job *job = self;
    const char *fault = place_of(job->file, (struct pixel){ job->at.x, job->at.y }, &job->at);

    if (fault)
        ho_gdal_refuse(job->file->gdal, fault);
}

struct ho_vector ho_raster_file_position(struct ho_raster_file *file, double column, double row)
{
    struct job job = { file, .at = { column + 0.5, row + 0.5, 0 } };

    ho_gdal_do(file->gdal, find_position, &job);
    return job.at;
}
