/* How GDAL is declared, loaded and kept to local files. */
#include "test/models/input/places.h"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#define TRIANGLE                                                                                \
    "\"features\":[{\"type\":\"Feature\",\"properties\":{},\"geometry\":{\"type\":\"Polygon\"," \
    "\"coordinates\":[[[8,50],[8.001,50],[8,50.001],[8,50]]]}}]"
#define MAKE_RASTER \
    "gdal_create -outsize 64 64 -burn 7 -a_srs EPSG:4326 -a_ullr 7.9 50.1 8.1 49.9 t.tif"

/* C refuses a second declaration that differs from the first. */
TEST(the_declarations_agree_with_gdals_headers)
{
    write_file(
        "check.c",
        "#include <cpl_http.h>\n#include <gdal.h>\n#include <ogr_srs_api.h>\n"
        "#include \"models/input/gdal/libgdal.h\"\n"
        "#define DECLARE(result, name, ...) __typeof__(name) name; result name(__VA_ARGS__);\n"
        "#define COMPARE(name, value) _Static_assert(name == value, #name);\n"
        "HO_GDAL_FUNCTIONS(DECLARE) HO_GDAL_CONSTANTS(COMPARE)\n"
        "_Static_assert(sizeof(CPLHTTPResult) <= HO_GDAL_HTTP_RESULT_BYTES, \"size\");\n"
        "_Static_assert(offsetof(CPLHTTPResult, nStatus) == 0, \"status\");\n");
    succeed("gcc -fsyntax-only -I\"$SOURCE\" $(pkg-config --cflags gdal) check.c");
}

TEST(gdal_is_loaded_only_for_a_file_that_needs_it)
{
    write_file("a.xml", "<shapes><poly type='building' shape='5,5 9,5 9,9'/></shapes>");
    prepared(format("%s buildings { path = 'a.xml' } buildings { boxes = {{1, 1, 2, 2}} }",
                    site_at(50, 8)));
    ck_assert_int_ne(shell("grep -q libgdal /proc/%d/maps", getpid()).status, 0);
    succeed(MAKE_RASTER);
    prepared("cell {} terrain { path = 't.tif' }");
    ck_assert_int_eq(shell("grep -q libgdal /proc/%d/maps", getpid()).status, 0);
}

/* The loader stops at the first file of a name, and these are empty. */
TEST(a_missing_gdal_names_its_package)
{
    write_file("s.lua", "cell {} terrain { path = 't.tif' }");
    succeed("touch t.tif libgdal.so $(seq -f libgdal.so.%g 30 60)");
    assert_contains(shell("LD_LIBRARY_PATH=. hosim run s.lua").err,
                    "t.tif: this needs GDAL 3.4 or later; install the package gdal-bin");
}

/* Each names the test's own server, as URL. */
static const struct {
    const char *call, *path, *text, *message;
} links[] = {
    { "buildings", "b.geojson",
      "{\"type\":\"FeatureCollection\",\"crs\":{\"type\":\"link\",\"properties\":{\"href\":"
      "\"URL\"}}," TRIANGLE "}",
      "has 1 building" },
    { "buildings", "b.geojson",
      "{\"type\":\"FeatureCollection\",\"crs\":{\"type\":\"name\",\"properties\":{\"name\":"
      "\"/vsicurl/URL\"}}," TRIANGLE "}",
      "has 1 building" },
    { "buildings", "b.kml",
      "<kml xmlns='http://www.opengis.net/kml/2.2'><Document><NetworkLink><Link><href>URL</href>"
      "</Link></NetworkLink></Document></kml>",
      "it has no building" },
    { "buildings", "b.geojson",
      "<OGRVRTDataSource><OGRVRTLayer name='b'><SrcDataSource>URL</SrcDataSource></OGRVRTLayer>"
      "</OGRVRTDataSource>",
      "this is not OpenStreetMap" },
    { "terrain", "v.tif",
      "<VRTDataset rasterXSize='9' rasterYSize='9'><VRTRasterBand><SimpleSource><SourceFilename>"
      "/vsicurl/URL</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
      "holds its own data" },
    { "terrain", "w.xml", "<GDAL_WMTS><GetCapabilitiesUrl>URL</GetCapabilitiesUrl></GDAL_WMTS>",
      "holds its own data" },
    { "terrain", "t.tif.ovr", "<GDAL_WMTS><GetCapabilitiesUrl>URL</GetCapabilitiesUrl></GDAL_WMTS>",
      "Run 1" },
    { "terrain", "t.tif.aux.xml",
      "<PAMDataset><Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>/vsicurl/URL"
      "</MDI></Metadata></PAMDataset>",
      "Run 1" },
};

TEST_EACH(no_link_is_followed, HO_COUNT(links))
{
    struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof address;
    struct pollfd server = { socket(AF_INET, SOCK_STREAM, 0), .events = POLLIN };
    const char *path = links[_i].path;

    ck_assert(!bind(server.fd, (struct sockaddr *)&address, size) && !listen(server.fd, 8) &&
              !getsockname(server.fd, (struct sockaddr *)&address, &size));
    write_file(path, links[_i].text);
    succeed(format("sed -i 's,URL,http://127.0.0.1:%d/x,g' %s", ntohs(address.sin_port), path));
    if (!strncmp(path, "t.tif", 5)) {
        succeed(format("mv %s aside; " MAKE_RASTER "; mv aside %s", path, path));
        path = "t.tif";
    }
    write_file("s.lua", format("%s { path = '%s' } %s", links[_i].call, path, site_at(50, 8)));

    const char *said = shell("no_proxy=127.0.0.1 GDAL_HTTP_TIMEOUT=1 hosim run s.lua 2>&1").out;

    ck_assert_int_eq(poll(&server, 1, 0), 0);
    assert_contains(said, links[_i].message);
}

TEST(a_sweeps_threads_read_files_side_by_side)
{
    write_file("b.geojson", "{\"type\":\"FeatureCollection\"," TRIANGLE "}");
    write_file("s.lua",
               format("buildings { path = 'b.geojson' } terrain { path = 't.tif' } ue {} %s",
                      site_at(50, 8)));
    succeed(MAKE_RASTER "; hosim sweep s.lua --seeds 8 --threads 4 -o trace.db");
    ck_assert_double_eq(number("SELECT count(*) FROM runs"), 8);
}
