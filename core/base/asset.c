#include "core/base/asset.h"

#include <string.h>

const char *ho_asset(const char *path)
{
    for (const struct ho_asset *asset = ho_assets; asset->path; asset++)
        if (!strcmp(asset->path, path))
            return asset->text;
    return NULL;
}
