/* The part of GDAL's C interface that hosim calls, as of GDAL 3.4. It is declared here so that the
 * build needs no GDAL; a test holds it to the real headers. Handles are void *, and enumerations
 * are unsigned. */
#pragma once

#include "core/base/shared_library.h"

/* clang-format off */
#define HO_GDAL_FUNCTIONS(X) \
    X(void, CPLPushErrorHandlerEx, void (*)(unsigned, int, const char *), void *) \
    X(void, CPLPopErrorHandler, void) \
    X(void, CPLQuietErrorHandler, unsigned, int, const char *) \
    X(void, CPLErrorReset, void) \
    X(unsigned, CPLGetLastErrorType, void) \
    X(const char *, CPLGetLastErrorMsg, void) \
    X(char **, CPLGetThreadLocalConfigOptions, void) \
    X(void, CPLSetThreadLocalConfigOptions, const char *const *) \
    X(void *, CPLCalloc, size_t, size_t) \
    X(void, CSLDestroy, char **) \
    X(int, CPLHTTPPushFetchCallback, ho_gdal_fetch *, void *) \
    X(int, CPLHTTPPopFetchCallback, void) \
    X(void *, GDALOpenEx, const char *, unsigned, const char *const *, const char *const *, const char *const *) \
    X(void *, GDALGetDriverByName, const char *) \
    X(void *, GDALGetDatasetDriver, void *) \
    X(const char *, GDALGetDriverShortName, void *) \
    X(void *, GDALCreate, void *, const char *, int, int, int, unsigned, char **) \
    X(int, GDALGetRasterXSize, void *) \
    X(int, GDALGetRasterYSize, void *) \
    X(int, GDALGetRasterCount, void *) \
    X(void *, GDALGetRasterBand, void *, int) \
    X(void, GDALGetBlockSize, void *, int *, int *) \
    X(unsigned, GDALGetGeoTransform, void *, double *) \
    X(unsigned, GDALSetGeoTransform, void *, double *) \
    X(int, GDALInvGeoTransform, double *, double *) \
    X(void *, GDALGetSpatialRef, void *) \
    X(unsigned, GDALSetSpatialRef, void *, void *) \
    X(double, GDALGetRasterNoDataValue, void *, int *) \
    X(unsigned, GDALSetRasterNoDataValue, void *, double) \
    X(double, GDALGetRasterScale, void *, int *) \
    X(double, GDALGetRasterOffset, void *, int *) \
    X(const char *, GDALGetRasterUnitType, void *) \
    X(unsigned, GDALGetRasterColorInterpretation, void *) \
    X(const char *, GDALGetDescription, void *) \
    X(void, GDALSetDescription, void *, const char *) \
    X(unsigned, GDALRasterIO, void *, unsigned, int, int, int, int, void *, int, int, unsigned, int, int) \
    X(void *, GDALDatasetGetNextFeature, void *, void **, double *, int (*)(double, const char *, void *), void *) \
    X(void *, GDALDatasetExecuteSQL, void *, const char *, void *, const char *) \
    X(const char *, OGR_L_GetName, void *) \
    X(void *, OGR_L_GetSpatialRef, void *) \
    X(void, OGR_F_Destroy, void *) \
    X(int, OGR_F_GetFieldCount, void *) \
    X(void *, OGR_F_GetFieldDefnRef, void *, int) \
    X(const char *, OGR_Fld_GetNameRef, void *) \
    X(int, OGR_F_IsFieldSetAndNotNull, void *, int) \
    X(const char *, OGR_F_GetFieldAsString, void *, int) \
    X(void *, OGR_F_GetGeometryRef, void *) \
    X(int, OGR_F_SetGeometryDirectly, void *, void *) \
    X(int, OGR_G_HasCurveGeometry, void *, int) \
    X(void *, OGR_G_GetLinearGeometry, void *, double, char **) \
    X(int, OGR_G_GetDimension, void *) \
    X(const char *, OGR_G_GetGeometryName, void *) \
    X(int, OGR_G_Is3D, void *) \
    X(int, OGR_G_IsEmpty, void *) \
    X(int, OGR_G_GetGeometryCount, void *) \
    X(void *, OGR_G_GetGeometryRef, void *, int) \
    X(int, OGR_G_GetPointCount, void *) \
    X(void, OGR_G_GetPoint, void *, int, double *, double *, double *) \
    X(void, OSRSetPROJEnableNetwork, int) \
    X(void *, OSRNewSpatialReference, const char *) \
    X(void *, OSRClone, void *) \
    X(void, OSRRelease, void *) \
    X(int, OSRImportFromEPSG, void *, int) \
    X(int, OSRImportFromProj4, void *, const char *) \
    X(int, OSRSetLocalCS, void *, const char *) \
    X(int, OSRIsLocal, void *) \
    X(int, OSRIsGeographic, void *) \
    X(const char *, OSRGetName, void *) \
    X(void, OSRSetAxisMappingStrategy, void *, unsigned) \
    X(void *, OCTNewCoordinateTransformation, void *, void *) \
    X(void, OCTDestroyCoordinateTransformation, void *) \
    X(int, OCTTransform, void *, int, double *, double *, double *)

/* Each with its name in GDAL. */
#define HO_GDAL_CONSTANTS(X) \
    X(GDAL_OF_RASTER, 0x02) X(GDAL_OF_VECTOR, 0x04) X(GDAL_OF_VERBOSE_ERROR, 0x40) X(CE_Failure, 3) \
    X(GF_Read, 0) X(GF_Write, 1) X(GDT_Float32, 6) X(GCI_RedBand, 3) X(OAMS_TRADITIONAL_GIS_ORDER, 0)

#define HO_GDAL_POINTER(result, name, ...) result (*name)(__VA_ARGS__); /* NOLINT(*-parentheses) */
#define HO_GDAL_CONSTANT(name, value) HO_##name = (value),
/* clang-format on */

#ifndef CPL_HTTP_H_INCLUDED
/* Its other members are left zero. */
typedef struct {
    int nStatus;
} CPLHTTPResult;
#endif
enum { HO_GDAL_HTTP_RESULT_BYTES = 256, HO_GDAL_CONSTANTS(HO_GDAL_CONSTANT) };

typedef CPLHTTPResult *ho_gdal_fetch(const char *url, char **options,
                                     int (*progress)(double, const char *, void *), void *,
                                     size_t (*write)(void *, size_t, size_t, void *), void *,
                                     void *self);

struct ho_libgdal {
    HO_GDAL_FUNCTIONS(HO_GDAL_POINTER)
    void (*GDALClose)(void *); /* from GDAL 3.7 it has a result, which is not needed */
};
