/* What each kind asks of its modules, where the compiler cannot check it. */
#pragma once

#include "core/module/module.h"

/* What the module lacks, as words to follow its name, or NULL. `type` is its descriptor's, such as
 * "ho_policy_model". */
const char *ho_contract_breach(struct ho_scope *scope, const struct ho_module *module,
                               const char *type);
