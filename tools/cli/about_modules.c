/* The catalogue's modules, from their parameter tables. */
#include "models/run/run.h"
#include "tools/cli/catalogue.h"
#include "tools/cli/cli.h"

#include <stdlib.h>
#include <string.h>

static const char *facts(struct ho_scope *scope, const struct ho_param *param)
{
    struct ho_phrase takes = ho_param_expects(param);

    if (!strcmp(param->initial, "unset"))
        return ho_format(scope, "%s", takes.text);
    return ho_format(scope, "%s; %s%s", takes.text,
                     strcmp(param->initial, "required") ? "default " : "", param->initial);
}

static void explain(struct page *page, const struct entry *entry)
{
    const struct ho_module *module = entry->subject;

    if (module->params->name)
        page_items(page, "Parameter | Takes | Meaning");
    for (const struct ho_param *param = module->params; param->name; param++)
        page_item(page, param->type == HO_PARAM_BASE ? "..." : param->name,
                  facts(&page->scope, param), param->doc);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->path, ((const struct entry *)b)->path);
}

void gather_modules(struct catalogue *catalogue)
{
    for (const struct ho_module *const *m = registry->modules; *m; m++)
        catalogue_add(
            catalogue, (*m)->name,
            (struct entry){ (*m)->kind, .doc = (*m)->doc, .explain = explain, .subject = *m });
    qsort(catalogue->entries.at, (size_t)catalogue->entries.count, sizeof(struct entry), by_path);
}
