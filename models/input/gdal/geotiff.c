#include "models/geometry/geo.h"
#include "models/input/gdal/dataset.h"
#include "models/input/gdal/raster_file.h"

struct job {
    struct ho_gdal *gdal;
    const struct ho_raster *bands;
    const char *const *names;
    int count;
};

static void write_bands(void *self)
{
    const struct job *job = self;
    struct ho_gdal *gdal = job->gdal;
    struct ho_scope *scope = &gdal->sim->scope;
    const struct ho_libgdal *call = &gdal->call;
    const struct ho_raster *grid = job->bands;
    const char *projection = ho_geo_proj_string(gdal->sim);
    char *options[] = { "COMPRESS=DEFLATE", "INTERLEAVE=BAND", NULL };
    double step_m = grid->step_m;
    double to_crs[] = {
        grid->x_m - step_m / 2, step_m, 0, grid->y_m + (grid->rows - 0.5) * step_m, 0, -step_m
    };

    gdal->dataset =
        call->GDALCreate(call->GDALGetDriverByName("GTiff"),
                         ho_format(scope, "%s%s", *gdal->path == '/' ? "/." : "./", gdal->path),
                         grid->columns, grid->rows, job->count, HO_GDT_Float32, options);
    if (!gdal->dataset)
        ho_gdal_refuse(gdal, "it cannot be written");
    gdal->crs = call->OSRNewSpatialReference(NULL);
    if (projection)
        call->OSRImportFromProj4(gdal->crs, projection);
    else
        call->OSRSetLocalCS(gdal->crs, HO_GDAL_SCENARIO_METRES);
    call->GDALSetSpatialRef(gdal->dataset, gdal->crs);
    call->GDALSetGeoTransform(gdal->dataset, to_crs);
    for (int i = 0; i < job->count; i++) {
        call->GDALSetDescription(call->GDALGetRasterBand(gdal->dataset, i + 1), job->names[i]);
        call->GDALSetRasterNoDataValue(call->GDALGetRasterBand(gdal->dataset, i + 1), NAN);
    }
    /* The file's rows run southwards. */
    for (int i = 0; i < job->count; i++)
        for (int row = 0; row < grid->rows; row++)
            call->GDALRasterIO(
                call->GDALGetRasterBand(gdal->dataset, i + 1), HO_GF_Write, 0, row, grid->columns,
                1, job->bands[i].values + (ptrdiff_t)(grid->rows - 1 - row) * grid->columns,
                grid->columns, 1, HO_GDT_Float32, 0, 0);
    ho_gdal_close(gdal);
    if (call->CPLGetLastErrorType() >= HO_CE_Failure)
        ho_raise(scope, HO_FAILED, "%s: %s", gdal->path, call->CPLGetLastErrorMsg());
}

void ho_geotiff_write(struct ho_sim *sim, const char *path, const struct ho_raster *bands,
                      const char *const *names, int count)
{
    struct job job = { ho_gdal_load(sim, path), bands, names, count };

    ho_gdal_do(job.gdal, write_bands, &job);
}
