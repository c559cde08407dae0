#include "core/module/module.h"

#include "core/base/suggest.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const struct ho_module *ho_module_find(const struct ho_registry *registry, const char *kind,
                                       const char *name)
{
    for (const struct ho_module *const *m = registry->modules; *m; m++)
        if (!strcmp((*m)->kind, kind) && !strcmp((*m)->name ? (*m)->name : "", name ? name : ""))
            return *m;
    return NULL;
}

const struct ho_param *ho_param_find(const struct ho_module *module, const char *name)
{
    for (const struct ho_param *param = module->params; param->name; param++)
        if (param->type != HO_PARAM_BASE && !strcmp(param->name, name))
            return param;
    return NULL;
}

const struct ho_topic *ho_topic_named(struct ho_scope *scope, const struct ho_registry *registry,
                                      const char *where, const char *name)
{
    struct ho_suggestion suggestion = { .word = name };

    for (const struct ho_topic *const *topic = registry->topics; *topic; topic++) {
        if (!strcmp((*topic)->name, name))
            return *topic;
        ho_suggest(&suggestion, (*topic)->name);
    }
    ho_raise(scope, HO_BAD_INPUT, "%s: there is no topic \"%s\"%s", where, name,
             *suggestion.best.text ? ho_suggestion_hint(&suggestion).text
                                   : "; see `hosim list topic`");
}

const struct ho_module *ho_module_base(const struct ho_registry *registry,
                                       const struct ho_module *module)
{
    for (const struct ho_param *param = module->params; param->name; param++)
        if (param->type == HO_PARAM_BASE)
            return ho_module_find(registry, param->detail, NULL);
    return NULL;
}

HO_PRINTF(1) static struct ho_phrase phrase(const char *format, ...)
{
    struct ho_phrase result;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct ho_phrase ho_module_path(const struct ho_module *module)
{
    return module->name ? phrase("%s.%s", module->kind, module->name) : phrase("%s", module->kind);
}

struct ho_phrase ho_choice_name(const char *choices, int index)
{
    for (; index > 0 && strchr(choices, '|'); index--)
        choices = strchr(choices, '|') + 1;
    return phrase("%.*s", index ? 0 : (int)strcspn(choices, "|"), choices);
}

int ho_choice_find(const char *choices, const char *name)
{
    for (int i = 0; choices && name && *choices; i++) {
        size_t length = strcspn(choices, "|");

        if (!strncmp(choices, name, length) && !name[length])
            return i;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

static struct ho_phrase one_of(const char *choices)
{
    struct ho_phrase list = ho_choice_name(choices, 0);

    for (int i = 1; *ho_choice_name(choices, i).text; i++)
        list = phrase("%s%s%s", list.text, *ho_choice_name(choices, i + 1).text ? ", " : " or ",
                      ho_choice_name(choices, i).text);
    return list;
}

struct ho_phrase ho_param_expects(const struct ho_param *param)
{
    const char *detail = param->detail ? param->detail : "";
    const char *article = strchr("aeio", *detail) ? "an" : "a";

    switch (param->type) {
    case HO_PARAM_NUMBER:
        return phrase("a number from %.10g to %.10g", param->min, param->max);
    case HO_PARAM_INTEGER:
        return phrase("a whole number from %.10g to %.10g", param->min, param->max);
    case HO_PARAM_FLAG:
        return phrase("true or false");
    case HO_PARAM_CHOICE:
        return one_of(detail);
    case HO_PARAM_TEXT:
        return phrase("a string");
    case HO_PARAM_PATH:
        return phrase("a file name");
    case HO_PARAM_DELAY:
        return phrase("a number from 0 to %.10g or a distribution", param->max);
    case HO_PARAM_OBJECT:
        return phrase("%s %s", article, detail);
    case HO_PARAM_OBJECTS:
    case HO_PARAM_SHELF:
        return phrase("%s %s or a list of them", article, detail);
    case HO_PARAM_ROWS:
        return phrase("a list of rows { %s }", detail);
    case HO_PARAM_MAP:
        return phrase("a table");
    case HO_PARAM_FUNCTION:
        return phrase("a function");
    default:
        return phrase("any parameter of %s", detail);
    }
}
