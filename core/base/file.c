#include "core/base/file.h"

#include "core/base/random.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

const char *ho_file_beside(struct ho_scope *scope, const char *from, const char *path)
{
    const char *slash = strrchr(from, '/');
    int folder = slash && *path != '/' ? (int)(slash - from) + 1 : 0;

    return ho_format(scope, "%.*s%s", folder, from, path);
}

/* Only plain files: a pipe cannot be read twice, and a device may never end. */
static const char *measure(const char *path, size_t *size)
{
    struct stat status;

    if (stat(path, &status))
        return strerror(errno);
    *size = (size_t)status.st_size;
    return S_ISREG(status.st_mode) ? NULL : "Not a regular file";
}

/* Only XML is read as a stream. Hashing the rest first would put off its refusal for minutes. */
static const char *check_size(FILE *file, size_t size)
{
    char start[8] = "";

    if (size <= (size_t)1 << 30)
        return NULL;
    if (!fgets(start, sizeof start, file) || !strchr(start, '<'))
        return "larger than the limit of 1 GB";
    rewind(file);
    return size > (size_t)64 << 30 ? "larger than the limit of 64 GB for XML" : NULL;
}

const char *ho_file_digest(const char *path, uint64_t *hash)
{
    size_t size = 0;
    const char *fault = measure(path, &size);
    FILE *file = fault ? NULL : fopen(path, "rb");
    char buffer[BUFSIZ];

    if (!file)
        return fault ? fault : strerror(errno);
    *hash = HO_HASH_START;
    fault = check_size(file, size);
    while (!fault && (size = fread(buffer, 1, sizeof buffer, file)))
        *hash = ho_hash(*hash, buffer, size);
    fault = ferror(file) ? strerror(errno) : fault;
    fclose(file);
    return fault;
}

char *ho_file_read(struct ho_scope *scope, const char *path, size_t limit, size_t *size)
{
    size_t length = 0;
    const char *fault = measure(path, &length);

    if (fault)
        ho_raise(scope, HO_BAD_INPUT, "%s: %s", path, fault);
    if (length > limit)
        ho_raise(scope, HO_BAD_INPUT, "%s: larger than the limit of %zu MB", path, limit >> 20);

    char *bytes = ho_alloc(scope, length + 1);
    FILE *file = fopen(path, "rb");
    bool whole = file && fread(bytes, 1, length, file) == length;

    fault = strerror(errno);
    if (file)
        fclose(file);
    if (!whole)
        ho_raise(scope, HO_BAD_INPUT, "%s: %s", path, fault);
    if (size)
        *size = length;
    return bytes;
}
