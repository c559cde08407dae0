#include "models/input/numpy.h"

#include "core/base/file.h"
#include "core/base/shared_library.h"

#include <minizip/unzip.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAGIC "\x93NUMPY"
enum { MAX_BYTES = 1 << 30, LONGEST_NAME = 100, MOST_ARRAYS = 1000 };

/* clang-format off */
#define MINIZIP_FUNCTIONS(X) \
    X(unzOpen64) X(unzClose) X(unzGoToFirstFile) X(unzGoToNextFile) X(unzLocateFile) \
    X(unzGetCurrentFileInfo64) X(unzOpenCurrentFile) X(unzReadCurrentFile) X(unzCloseCurrentFile)
/* clang-format on */

struct minizip {
    MINIZIP_FUNCTIONS(HO_FUNCTION_POINTER)
};

struct archive {
    const struct minizip *lib;
    unzFile zip;
};

bool ho_numpy_is_archive(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot && !strcasecmp(dot, ".npz");
}

static void close_archive(void *self)
{
    struct archive *archive = self;

    archive->lib->unzClose(archive->zip);
}

static const struct archive *open_archive(struct ho_scope *scope, const char *path)
{
    struct archive *archive = ho_alloc(scope, sizeof *archive);

    archive->lib = HO_LOAD_LIBRARY(scope, "libminizip.so.1", "libminizip1", MINIZIP_FUNCTIONS);
    archive->zip = archive->lib->unzOpen64(path);
    if (!archive->zip)
        ho_raise(scope, HO_BAD_INPUT, "%s: this is no archive of numpy.savez, or it is cut short",
                 path);
    ho_defer(scope, close_archive, archive);
    return archive;
}

const char *ho_numpy_names(struct ho_scope *scope, const char *path)
{
    const struct archive *a = open_archive(scope, path);
    const char *names = "";
    int count = 0;

    for (int end = a->lib->unzGoToFirstFile(a->zip); !end; end = a->lib->unzGoToNextFile(a->zip)) {
        char name[LONGEST_NAME + 1] = "";

        if (++count > MOST_ARRAYS)
            ho_raise(scope, HO_BAD_INPUT, "%s: more than the limit of %d arrays", path,
                     MOST_ARRAYS);
        a->lib->unzGetCurrentFileInfo64(a->zip, NULL, name, LONGEST_NAME, NULL, 0, NULL, 0);

        const char *dot = strrchr(name, '.');

        if (dot && !strcmp(dot, ".npy"))
            names = ho_format(scope, "%s%s%.*s", names, *names ? "|" : "", (int)(dot - name), name);
    }
    return names;
}

static char *unpack(struct ho_scope *scope, const char *path, const char *name, size_t *size)
{
    const struct archive *a = open_archive(scope, path);
    unz_file_info64 info;

    if (a->lib->unzLocateFile(a->zip, ho_format(scope, "%s.npy", name), 1) ||
        a->lib->unzGetCurrentFileInfo64(a->zip, &info, NULL, 0, NULL, 0, NULL, 0))
        ho_raise(scope, HO_BAD_INPUT, "%s: there is no array \"%s\" among %s", path, name,
                 ho_numpy_names(scope, path));
    if (info.uncompressed_size > MAX_BYTES)
        ho_raise(scope, HO_BAD_INPUT, "%s: %s is past the limit of 1 GiB", path, name);
    *size = info.uncompressed_size;

    char *bytes = ho_alloc(scope, *size + 1);

    if (a->lib->unzOpenCurrentFile(a->zip) ||
        a->lib->unzReadCurrentFile(a->zip, bytes, (unsigned)*size) != (int)*size ||
        a->lib->unzCloseCurrentFile(a->zip))
        ho_raise(scope, HO_BAD_INPUT, "%s: %s is damaged", path, name);
    return bytes;
}

/* The header is a Python dictionary. */
static const char *after(const char *header, const char *key)
{
    const char *at = strstr(header, key);

    return at ? at + strlen(key) + strspn(at + strlen(key), "': ") : "";
}

/* Returns how many items it holds, or -1. */
static double read_shape(struct ho_array *array, const char *header)
{
    const char *at = after(header, "'shape");
    bool fortran = *after(header, "'fortran_order") == 'T';
    double items = 1;

    for (int i = 0; i < HO_MOST_AXES; i++)
        array->shape[i] = 1;
    for (at += strspn(at, "("); *at != ')'; at += strspn(at, ", ")) {
        char *end = NULL;
        long length = strtol(at, &end, 10);

        if (length < 1 || length > MAX_BYTES || ++array->axes > HO_MOST_AXES)
            return -1;
        memmove(array->shape, array->shape + 1, (HO_MOST_AXES - 1) * sizeof(int));
        array->shape[HO_MOST_AXES - 1] = (int)length;
        at = end;
    }
    for (int i = 0; i < HO_MOST_AXES && items <= MAX_BYTES; i++) {
        int axis = fortran ? i : HO_MOST_AXES - 1 - i;

        array->stride[axis] = (size_t)items;
        items *= array->shape[axis];
    }
    return items;
}

struct ho_array ho_numpy_read(struct ho_scope *scope, const char *path, const char *name)
{
    size_t size = 0;
    char *file =
        name ? unpack(scope, path, name, &size) : ho_file_read(scope, path, MAX_BYTES, &size);
    const char *what = name ? ho_format(scope, "%s: %s", path, name) : path;
    struct ho_array array = { .file = file };
    uint32_t header_bytes = 0;

    if (size < 12 || strncmp(file, MAGIC, strlen(MAGIC)) != 0)
        ho_raise(scope, HO_BAD_INPUT, "%s: this is no array of numpy.save", what);

    size_t start = file[strlen(MAGIC)] == 1 ? 10 : 12; /* by the format's version */

    memcpy(&header_bytes, file + 8, start - 8);
    if (!header_bytes || header_bytes > size - start)
        ho_raise(scope, HO_BAD_INPUT, "%s: the file is cut short", what);
    file[start + header_bytes - 1] = '\0';
    array.items = file + start + header_bytes;

    const char *type = after(file + start, "'descr");
    double items = read_shape(&array, file + start);

    if (*type != '<' || !type[1] || !strchr("fiu", type[1]) || !type[2] || !strchr("48", type[2]))
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: its type is %.*s; save it as plain numbers, with astype(\"float32\")", what,
                 (int)strcspn(type, "'"), type);
    if (items < 0)
        ho_raise(scope, HO_BAD_INPUT, "%s: it is empty, or has more than %d axes", what,
                 HO_MOST_AXES);
    array.kind = type[1];
    array.item_bytes = type[2] - '0';
    if (items * array.item_bytes > (double)(size - start - header_bytes))
        ho_raise(scope, HO_BAD_INPUT, "%s: the file is cut short", what);
    return array;
}

double ho_array_at(const struct ho_array *array, int i, int j, int k)
{
    size_t index = i * array->stride[0] + j * array->stride[1] + k * array->stride[2];
    union {
        float f4;
        double f8;
        int32_t i4;
        int64_t i8;
    } item = { .i8 = 0 };

    if (array->item_bytes == 4) {
        memcpy(&item.f4, array->items + 4 * index, 4);
        return array->kind == 'f' ? item.f4 : (double)item.i4;
    }
    memcpy(&item.f8, array->items + 8 * index, 8);
    return array->kind == 'f' ? item.f8 : (double)item.i8;
}
