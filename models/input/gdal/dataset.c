#include "models/input/gdal/dataset.h"

#include "core/base/file.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* Only formats that hold their own data. No other is even registered, so that a file which names
 * another, as overviews do, cannot reach VRT, a web service or GPSBabel through it. */
/* clang-format off */
#define VECTOR_DRIVERS(X) \
    X("OSM", OSM) X("ESRI Shapefile", Shape) X("GPKG", GeoPackage) X("GeoJSON", GeoJSON) \
    X("GeoJSONSeq", GeoJSONSeq) X("FlatGeobuf", FlatGeobuf) X("LIBKML", LIBKML) X("KML", KML)
#define RASTER_DRIVERS(X) \
    X(GTiff) X(HFA) X(AAIGrid) X(GRASSASCIIGrid) X(DTED) X(SRTMHGT) X(USGSDEM) X(PNG) X(netCDF) \
    X(JP2OpenJPEG) X(GSAG) X(GSBG) X(GS7BG) X(BT) X(HF2) X(Terragen) X(ZMap) X(SIGDEM) X(JDEM) \
    X(NWT_GRD) X(SAGA) X(XYZ) X(ENVI) X(EHdr)
#define VECTOR_NAME(name, function) name,
#define VECTOR_REGISTRAR(name, function) "RegisterOGR" #function,
#define RASTER_NAME(name) #name,
#define RASTER_REGISTRAR(name) "GDALRegister_" #name,
#define FUNCTION_NAME(result, name, ...) #name,

static const char *const drivers[] = { VECTOR_DRIVERS(VECTOR_NAME) RASTER_DRIVERS(RASTER_NAME) NULL };
static const char *const registrars[] = {
    VECTOR_DRIVERS(VECTOR_REGISTRAR) RASTER_DRIVERS(RASTER_REGISTRAR) "GDALRegister_MEM" };
static const char *const functions[] = { HO_GDAL_FUNCTIONS(FUNCTION_NAME) "GDALClose", NULL };

/* What may lie beside a file and belong to it: in place of its ending, or after it. */
static const char *const sidecars[] = {
    ".shp", ".shx", ".dbf", ".prj", ".cpg", ".hdr", ".sgrd", ".tfw", ".pgw", ".j2w", ".wld" };
static const char *const additions[] = { ".aux.xml", ".hdr", "-wal" };

static const char *const settings[] = {
    "CPL_VSIL_CURL_ALLOWED_FILENAME=none", "OGR_SQLITE_LOAD_EXTENSIONS=", "SPATIALITE_LOAD=NO",
    "LIBKML_RESOLVE_STYLE=NO", "LIBKML_EXTERNAL_STYLE=NO", "GDAL_NUM_THREADS=1", "CPL_DEBUG=OFF",
    "OSM_USE_CUSTOM_INDEXING=NO", /* which needs nodes in order, as editors do not save them */
    "OSM_MAX_TMPFILE_SIZE=1000", "GTIFF_REPORT_COMPD_CS=YES", NULL };
/* clang-format on */

/* The number in the library's name rises with each release, and is 30 for GDAL 3.4. */
enum { OLDEST_SONAME = 30, NEWEST_SONAME = 60 };

static void *find_library(struct ho_scope *scope, const char **file)
{
    for (int number = OLDEST_SONAME; number <= NEWEST_SONAME; number++) {
        void *library =
            dlopen(*file = ho_format(scope, "libgdal.so.%d", number), RTLD_LAZY | RTLD_NODELETE);

        if (library)
            return library;
    }
    return dlopen(*file = "libgdal.so", RTLD_LAZY | RTLD_NODELETE);
}

static void close_handles(void *self)
{
    struct ho_gdal *gdal = self;
    const struct ho_libgdal *call = &gdal->call;

    if (gdal->feature)
        call->OGR_F_Destroy(gdal->feature);
    if (gdal->dataset)
        call->GDALClose(gdal->dataset);
    call->OCTDestroyCoordinateTransformation(gdal->to_degrees);
    call->OCTDestroyCoordinateTransformation(gdal->from_degrees);
    if (gdal->crs)
        call->OSRRelease(gdal->crs);
    if (gdal->wgs84)
        call->OSRRelease(gdal->wgs84);
    *gdal = (struct ho_gdal){ *call, .sim = gdal->sim, .path = gdal->path };
}

void ho_gdal_close(struct ho_gdal *gdal)
{
    gdal->call.CPLPushErrorHandlerEx(gdal->call.CPLQuietErrorHandler, NULL);
    close_handles(gdal);
    gdal->call.CPLPopErrorHandler();
}

static void close_at_end(void *gdal)
{
    ho_gdal_close(gdal);
}

struct ho_gdal *ho_gdal_load(struct ho_sim *sim, const char *path)
{
    struct ho_gdal *gdal = ho_alloc(&sim->scope, sizeof *gdal);
    const char *file = NULL;
    void *library = find_library(&sim->scope, &file);

    if (!library)
        ho_raise(&sim->scope, HO_FAILED,
                 "%s: this needs GDAL 3.4 or later; install the package gdal-bin", path);
    *gdal = (struct ho_gdal){ *(struct ho_libgdal *)ho_load_library(&sim->scope, file, "gdal-bin",
                                                                    functions),
                              .sim = sim, .path = path };
    ho_defer(&sim->scope, close_at_end, gdal);
#pragma omp critical
    {
        gdal->call.CPLPushErrorHandlerEx(gdal->call.CPLQuietErrorHandler, NULL);
        for (int i = 0; i < HO_COUNT(registrars); i++) {
            void (*enrol)(void) = (void (*)(void))dlsym(library, registrars[i]);

            if (enrol)
                enrol();
        }
        gdal->call.OSRSetPROJEnableNetwork(false);
        gdal->call.CPLPopErrorHandler();
    }
    return gdal;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): GDAL gives the type */
static CPLHTTPResult *fetch_nothing(const char *url, char **options,
                                    int (*progress)(double, const char *, void *), void *unused,
                                    size_t (*write)(void *, size_t, size_t, void *), void *sink,
                                    void *self)
{
    CPLHTTPResult *result = ((struct ho_gdal *)self)->call.CPLCalloc(1, HO_GDAL_HTTP_RESULT_BYTES);

    result->nStatus = 1;
    return result;
}

void ho_gdal_do(struct ho_gdal *gdal, void (*job)(void *), void *argument)
{
    const struct ho_libgdal *call = &gdal->call;
    char **before = call->CPLGetThreadLocalConfigOptions();

    call->CPLSetThreadLocalConfigOptions(settings);
    call->CPLPushErrorHandlerEx(call->CPLQuietErrorHandler, NULL);
    call->CPLHTTPPushFetchCallback(fetch_nothing, gdal);
    call->CPLErrorReset();

    bool done = ho_try(&gdal->sim->scope, job, argument);

    call->CPLHTTPPopFetchCallback();
    call->CPLPopErrorHandler();
    call->CPLSetThreadLocalConfigOptions((const char *const *)before);
    call->CSLDestroy(before);
    if (!done) {
        struct ho_error error = gdal->sim->scope.error;

        ho_pass_on(&gdal->sim->scope, &error);
    }
}

void ho_gdal_refuse(const struct ho_gdal *gdal, const char *why)
{
    bool failed = gdal->call.CPLGetLastErrorType() >= HO_CE_Failure;
    const char *message = failed ? gdal->call.CPLGetLastErrorMsg() : "";

    ho_raise(&gdal->sim->scope, HO_BAD_INPUT, "%s: %s%s%.*s%s", gdal->path, why,
             failed ? " (GDAL: " : "", (int)strcspn(message, "\n"), message, failed ? ")" : "");
}

static const char *name_in(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* An open GeoPackage has an empty "-wal", which comes and goes. */
static bool has_contents(const char *path)
{
    struct stat status;

    return !stat(path, &status) && status.st_size;
}

/* Its name, if there is such a file, in small letters or capitals. It becomes an input. */
static const char *find_sidecar(struct ho_gdal *gdal, size_t stem, const char *ending)
{
    struct ho_scope *scope = &gdal->sim->scope;
    char *path = ho_format(scope, "%.*s%s", (int)stem, gdal->path, ending);

    if (!has_contents(path))
        for (char *c = path + stem; *c; c++)
            *c = (char)toupper(*c);
    if (!has_contents(path) || !strcmp(path, gdal->path))
        return NULL;

    const char *fault = ho_file_hash(gdal->sim, path, false);

    if (fault)
        ho_raise(scope, HO_BAD_INPUT, "%s: %s", path, fault);
    return name_in(path);
}

void ho_gdal_open(struct ho_gdal *gdal, unsigned kind)
{
    const char *path = gdal->path, *dot = strrchr(name_in(path), '.');
    const char *siblings[HO_COUNT(sidecars) + HO_COUNT(additions) + 2] = { name_in(path) };
    size_t length = strlen(path), stem = dot ? (size_t)(dot - path) : length;
    bool is_shapefile =
        dot && (!strcasecmp(dot, ".shp") || !strcasecmp(dot, ".shx") || !strcasecmp(dot, ".dbf"));
    int count = 1;

    /* Of files of features, only shapefiles come in parts. */
    for (int i = 0; i < HO_COUNT(sidecars) && (is_shapefile || kind == HO_GDAL_OF_RASTER); i++)
        count += (siblings[count] = find_sidecar(gdal, stem, sidecars[i])) != NULL;
    for (int i = 0; i < HO_COUNT(additions); i++)
        count += (siblings[count] = find_sidecar(gdal, length, additions[i])) != NULL;

    /* GDAL takes some names for addresses or for data, but none that starts like this. */
    const char *plain = ho_format(&gdal->sim->scope, "%s%s", *path == '/' ? "/." : "./", path);

    gdal->dataset =
        gdal->call.GDALOpenEx(plain, kind | HO_GDAL_OF_VERBOSE_ERROR, drivers, NULL, siblings);
    if (gdal->dataset) {
        gdal->call.CPLErrorReset();
        return;
    }
    if (!has_contents(path))
        ho_raise(&gdal->sim->scope, HO_BAD_INPUT, "%s: it is empty", path);
    if (!strstr(gdal->call.CPLGetLastErrorMsg(), "not recognized as"))
        ho_gdal_refuse(gdal, "it is malformed, cut short or lacks a part");
    gdal->call.CPLErrorReset();
    ho_gdal_refuse(gdal, kind == HO_GDAL_OF_RASTER
                             ? "this is no raster that holds its own data, as GeoTIFF does; unpack "
                               "an archive, and convert VRT and the like with gdal_translate"
                             : "this is not OpenStreetMap, GeoJSON, GeoPackage, FlatGeobuf, KML or "
                               "a shapefile; unpack an archive, and convert others with ogr2ogr");
}

/* GDAL's own reader of such text would also take it for a file's name or an address. */
static void read_crs(struct ho_gdal *gdal, const char *crs)
{
    const struct ho_libgdal *call = &gdal->call;
    char *end = NULL;
    long code = strtol(crs + (strncasecmp(crs, "EPSG:", 5) ? 0 : 5), &end, 10);

    gdal->crs = call->OSRNewSpatialReference(NULL);
    if (strstr(crs, "+proj=")
            ? call->OSRImportFromProj4(gdal->crs, crs)
            : *end || code > 999999 || call->OSRImportFromEPSG(gdal->crs, (int)code))
        ho_gdal_refuse(gdal, ho_format(&gdal->sim->scope,
                                       "crs must be a known code such as \"EPSG:32632\", a PROJ "
                                       "string or \"local\", not \"%.80s\"",
                                       crs));
}

void ho_gdal_set_crs(struct ho_gdal *gdal, const char *crs, void *own)
{
    const struct ho_libgdal *call = &gdal->call;
    const char *name = own && call->OSRGetName(own) ? call->OSRGetName(own) : "";

    close_handles(&(struct ho_gdal){ *call, .crs = gdal->crs, .wgs84 = gdal->wgs84,
                                     .to_degrees = gdal->to_degrees,
                                     .from_degrees = gdal->from_degrees });
    gdal->crs = gdal->wgs84 = gdal->to_degrees = gdal->from_degrees = NULL;
    if (crs ? !strcasecmp(crs, "local") : !strcmp(name, HO_GDAL_SCENARIO_METRES))
        return;
    if (crs)
        read_crs(gdal, crs);
    else if (own && !call->OSRIsLocal(own) && strncmp(name, "Undefined", 9) != 0)
        gdal->crs = call->OSRClone(own);
    else
        ho_gdal_refuse(gdal, "it names no coordinate system; give one, such as crs = \"EPSG:4326\" "
                             "for degrees, or crs = \"local\" for the scenario's metres");
    gdal->wgs84 = call->OSRNewSpatialReference(NULL);
    call->OSRImportFromEPSG(gdal->wgs84, 4326);
    call->OSRSetAxisMappingStrategy(gdal->wgs84, HO_OAMS_TRADITIONAL_GIS_ORDER);
    if (crs)
        call->OSRSetAxisMappingStrategy(gdal->crs, HO_OAMS_TRADITIONAL_GIS_ORDER);
    gdal->to_degrees = call->OCTNewCoordinateTransformation(gdal->crs, gdal->wgs84);
    gdal->from_degrees = call->OCTNewCoordinateTransformation(gdal->wgs84, gdal->crs);
    if (!gdal->to_degrees || !gdal->from_degrees)
        ho_gdal_refuse(gdal, "its coordinate system cannot be turned into latitude and longitude");
    call->CPLErrorReset();
}
