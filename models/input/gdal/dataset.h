/* GDAL, for this folder's readers: loaded when first needed, silent, and kept to local files. */
#pragma once

#include "core/module/sim.h"
#include "models/input/gdal/libgdal.h"

/* The name of the coordinate system in a file that hosim wrote of a scenario without an origin. */
#define HO_GDAL_SCENARIO_METRES "The scenario's metres"

/* One file. Its handles last until ho_gdal_close, or until the run ends. */
struct ho_gdal {
    struct ho_libgdal call;
    struct ho_sim *sim;
    const char *path;
    void *dataset, *feature;
    void *crs, *wgs84, *to_degrees, *from_degrees; /* the last two are NULL in scenario's metres */
};

struct ho_gdal *ho_gdal_load(struct ho_sim *sim, const char *path);
void ho_gdal_close(struct ho_gdal *gdal);

/* Every call of GDAL belongs in such a job, during which this thread's GDAL neither prints nor
 * fetches. The job may raise errors. */
void ho_gdal_do(struct ho_gdal *gdal, void (*job)(void *), void *argument);

/* Takes HO_GDAL_OF_RASTER or HO_GDAL_OF_VECTOR. Adds the files beside it to the run's inputs. */
void ho_gdal_open(struct ho_gdal *gdal, unsigned kind);

/* Sets the transformations: from the user's `crs` if there is one, else from the file's own. */
void ho_gdal_set_crs(struct ho_gdal *gdal, const char *crs, void *own);

/* Stops the run with "path: why", and GDAL's last error if there is one. */
_Noreturn void ho_gdal_refuse(const struct ho_gdal *gdal, const char *why);
