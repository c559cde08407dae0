#include "models/input/text.h"

#include "core/base/file.h"

#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define REPLACEMENT "\xEF\xBF\xBD"
#define EXPORT "; export it as text"
#define UNPACK "; unpack it first"

/* How files start, without any white space. */
static const struct {
    const char *start, *name, *advice;
} formats[] = {
    { "{\"", "JSON", "" },
    { "[{", "JSON", "" },
    { "[[", "JSON", "" },
    { "<?xml", "XML", "" },
    { "<!--", "XML", "" },
    { "<gpx", "XML", "" },
    { "<kml", "XML", "" },
    { "<osm", "XML", "" },
    { "<fcd-export", "XML", "" },
    { "<!DOCTYPEhtml", "HTML", "" },
    { "<!doctypehtml", "HTML", "" },
    { "<html", "HTML", "" },
    { "{\\rtf", "RTF", EXPORT },
    { "%PDF-", "PDF", "" },
    { "QGCWPL", "a QGC WPL mission", "; give placement.file format = \"wpl\"" },
    { "versionhttps://git-lfs", "a Git LFS pointer", "; fetch the file with git lfs pull" },
    { "PK\3\4", "a zip archive, such as .xlsx, .ods or .kmz", "; unpack it, or export it as text" },
    { "\xD0\xCF\x11\xE0", "an Excel .xls or other Office file", EXPORT },
    { "\x1F\x8B", "a gzip archive", UNPACK },
    { "BZh", "a bzip2 archive", UNPACK },
    { "\3757zXZ", "an xz archive", UNPACK },
    { "\x28\xB5\x2F\xFD", "a zstd archive", UNPACK },
    { "7z\xBC\xAF", "a 7z archive", UNPACK },
    { "Rar!", "a RAR archive", UNPACK },
    { "SQLiteformat3", "an SQLite database", EXPORT },
    { "PAR1\x15", "Parquet", EXPORT },
    { "MATLAB5.0MAT", "a MATLAB file", EXPORT },
    { "MATLAB7.3MAT", "a MATLAB file", EXPORT },
    { "\x89HDF", "HDF5", EXPORT },
    { "\x93NUMPY", "a NumPy array", EXPORT },
    { "\xD4\xC3\xB2\xA1", "a pcap capture", EXPORT },
    { "\xA1\xB2\xC3\xD4", "a pcap capture", EXPORT },
    { "\x4D\x3C\xB2\xA1", "a pcap capture", EXPORT },
    { "\x89PNG", "a PNG image", "" },
    { "\xFF\xD8\xFF", "a JPEG image", "" },
};

static size_t mark_size(const char *text)
{
    return strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) ? 0 : strlen(BYTE_ORDER_MARK);
}

void ho_text_expect(struct ho_scope *scope, const char *path, const char *expected)
{
    char bytes[256] = "", start[sizeof bytes] = "", *end = start;
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, sizeof bytes - 1, file) : 0;

    if (file)
        fclose(file);
    for (size_t i = mark_size(bytes); i < size; i++)
        if (!strchr(" \t\r\n", bytes[i]))
            *end++ = bytes[i];
    if (!strncmp(bytes, "\n\r\r\n", 4) && memchr(bytes, 0, size))
        ho_raise(scope, HO_BAD_INPUT, "%s: this is a pcapng capture, not %s" EXPORT, path,
                 expected);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (!strncmp(start, formats[i].start, strlen(formats[i].start)) &&
            strcmp(formats[i].name, expected) != 0)
            ho_raise(scope, HO_BAD_INPUT, "%s: this is %s%s, not %s%s", path, formats[i].name,
                     *start == '{' && strstr(start, "}{\"") ? " lines" : "", expected,
                     formats[i].advice);
}

char *ho_text_read(struct ho_scope *scope, const char *path, const char *expected, size_t limit)
{
    size_t size = 0;
    char *bytes = ho_file_read(scope, path, limit, &size), *in = bytes + mark_size(bytes);

    ho_text_expect(scope, path, expected);
    if (strlen(bytes) != size)
        ho_raise(scope, HO_BAD_INPUT, "%s: this is UTF-16 or binary, not %s; save it as UTF-8 text",
                 path, expected);

    size_t left = strlen(in), room = left;

    for (const char *c = in; *c; c++)
        room += *c & 0x80 ? strlen(REPLACEMENT) : 0;

    char *text = ho_alloc(scope, room + 1), *out = text;
    iconv_t check = iconv_open("UTF-8", "UTF-8");

    if ((intptr_t)check == -1)
        ho_raise(scope, HO_FAILED, "out of memory");
    for (; iconv(check, &in, &left, &out, &room) == (size_t)-1; in++, left--) {
        out = stpcpy(out, REPLACEMENT);
        room -= strlen(REPLACEMENT);
    }
    iconv_close(check);
    ho_free(scope, bytes);
    return text;
}

/* A name that is too long to be typed is left as it is. */
static char *normalize(struct ho_scope *scope, const char *name,
                       const UNormalizer2 *(*form)(UErrorCode *))
{
    enum { LONGEST = 256 };
    UErrorCode status = U_ZERO_ERROR;
    UChar given[LONGEST], normal[LONGEST];
    char text[3 * LONGEST + 1] = "";
    int32_t size = 0;
    const UNormalizer2 *normalizer = form(&status);

    u_strFromUTF8(given, LONGEST, &size, name, -1, &status);
    size = unorm2_normalize(normalizer, given, size, normal, LONGEST, &status);
    u_strToUTF8(text, sizeof text, NULL, normal, size, &status);
    return ho_format(scope, "%s", U_SUCCESS(status) ? text : name);
}

char *ho_text_compose(struct ho_scope *scope, const char *name)
{
    return normalize(scope, name, unorm2_getNFCInstance);
}

char *ho_text_outline(struct ho_scope *scope, const char *name)
{
    char *outline = normalize(scope, name, unorm2_getNFKCCasefoldInstance),
         *stop = strrchr(outline, '.');

    if (stop && !stop[1])
        *stop = '\0';
    return outline;
}
