#include "models/l2/rlc/ranges.h"

#include <string.h>

int ho_ranges_find(const struct ho_ranges *set, int64_t byte)
{
    int low = 0, high = set->count;

    while (low < high) {
        int middle = (low + high) / 2;

        if (set->at[middle].to <= byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Puts `count` ranges in place of those from `first` until `end`. */
static void splice(struct ho_scope *scope, struct ho_ranges *set, int first, int end,
                   const struct ho_byte_range *ranges, int count)
{
    set->at = ho_make_room(scope, set->at, set->count, &set->room, sizeof *set->at);
    memmove(set->at + first + count, set->at + end, (size_t)(set->count - end) * sizeof *set->at);
    memcpy(set->at + first, ranges, (size_t)count * sizeof *ranges);
    set->count += count - (end - first);
}

void ho_ranges_add(struct ho_scope *scope, struct ho_ranges *set, int64_t from, int64_t to)
{
    int first = ho_ranges_find(set, from - 1), end = first;

    for (; end < set->count && set->at[end].from <= to; end++) {
        from = set->at[end].from < from ? set->at[end].from : from;
        to = set->at[end].to > to ? set->at[end].to : to;
    }
    splice(scope, set, first, end, &(struct ho_byte_range){ from, to }, 1);
}

void ho_ranges_remove(struct ho_scope *scope, struct ho_ranges *set, int64_t from, int64_t to)
{
    int first = ho_ranges_find(set, from), end = first, count = 0;
    struct ho_byte_range kept[2];

    while (end < set->count && set->at[end].from < to)
        end++;
    if (end == first)
        return;
    if (set->at[first].from < from)
        kept[count++] = (struct ho_byte_range){ set->at[first].from, from };
    if (set->at[end - 1].to > to)
        kept[count++] = (struct ho_byte_range){ to, set->at[end - 1].to };
    splice(scope, set, first, end, kept, count);
}
