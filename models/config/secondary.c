#include "models/config/secondary.h"

void ho_check_secondary_rules(struct ho_sim *sim, const struct ho_secondary_rules *rules)
{
    struct ho_phrase name = ho_object_path(rules);

    if (rules->release_dbm > rules->add_dbm)
        ho_refuse(sim, rules,
                  "%s.release_dbm (%g) is above add_dbm (%g), so a cell would be added and "
                  "released in turn",
                  name.text, rules->release_dbm, rules->add_dbm);
    for (int i = 0; i < rules->carriers.count; i++)
        for (int j = 0; j < i; j++)
            if (rules->carriers.at[i] == rules->carriers.at[j])
                ho_refuse(sim, rules, "%s.carriers has one carrier as items %d and %d", name.text,
                          j + 1, i + 1);
}
