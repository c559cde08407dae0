/* Rasters through GDAL, resampled to and from the scenario's metres. */
#pragma once

#include "core/module/sim.h"
#include "models/geometry/buildings.h"
#include "models/geometry/raster.h"

enum { HO_MAX_RASTER_VALUES = 1 << 24 };

struct ho_raster_file {
    int band_count;
    const char *unit; /* the first band's, or "" */
    bool is_picture;  /* its bands are red, green and blue */

    /* The caller may set these: a factor for the values, and the range outside which they are no
     * data. */
    double scale, least, most;
    double
        excess; /* the greatest value read above `most` that is no usual mark for no data, or 0 */

    struct ho_gdal *gdal;
    double to_crs[6], to_pixel[6]; /* GDAL's affine transformations */
    int columns, rows;
};

/* `crs` is in place of the file's own: "EPSG:32632", PROJ's string, "local" or NULL. The file
 * itself is among the run's inputs if it came from a PATH parameter; this adds those that are read
 * with it. It stays open until ho_gdal_close, or the run's end. */
struct ho_raster_file *ho_raster_file_open(struct ho_sim *sim, const char *path, const char *crs);

/* A box around the file, in the scenario's metres; a file that reaches past the projection's limit
 * is cut there, and one that is wholly past it is refused. `pixel_m` gets the shorter side of a
 * pixel. If the scenario has no origin yet, the file's middle becomes it. */
struct ho_box ho_raster_file_extent(struct ho_raster_file *file, double *pixel_m);

/* A band, from 1, over that box, with the file's scale and offset applied. It is bilinear, and NaN
 * where the file has no data. Only the part of the file that is needed is read. Values lie at whole
 * multiples of `step_m`, or on the pixels of a file that is in the scenario's metres and has that
 * step. More than HO_MAX_RASTER_VALUES are refused. */
struct ho_raster ho_raster_file_read(struct ho_raster_file *file, int band, struct ho_box box,
                                     double step_m);

/* The description of a band, from 1, or "". */
const char *ho_raster_file_label(struct ho_raster_file *file, int band);

/* A whole band as it is stored, not resampled: its metres are pixels, and the caller frees its
 * values. The second gives the position of a pixel's middle, in the scenario's metres. */
struct ho_raster ho_raster_file_pixels(struct ho_raster_file *file, int band);
struct ho_vector ho_raster_file_position(struct ho_raster_file *file, double column, double row);

/* Writes rasters that share a grid as the named bands of a GeoTIFF, in the scenario's projection.
 * NaN is its no-data value. */
void ho_geotiff_write(struct ho_sim *sim, const char *path, const struct ho_raster *bands,
                      const char *const *names, int count);
