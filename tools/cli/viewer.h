/* The page of tools/viewer, which the build joins into one text with its style, D3 and scripts. */
#pragma once

#include "core/base/scope.h"

/* What every such page begins with. */
#define VIEWER_MARK "<!DOCTYPE html>\n<!-- hosim report -->\n"

/* The whole page. It shows `data`, from ho_figures_text, as it loads; "null" leaves that to a
 * script. `connect` is its Content-Security-Policy's connect-src: "'none'" or "'self'". */
const char *viewer_page(struct ho_scope *scope, const char *data, const char *connect);
