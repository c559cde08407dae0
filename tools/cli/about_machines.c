/* The catalogue's state machines, from the tables that run them. */
#include "models/rrc/secondary_change.h"
#include "tools/cli/catalogue.h"

#include <stdio.h>

enum { MOST_STATES = 32 };

/* The events that lead from one state to another, or NULL. */
static const char *events_between(struct ho_scope *scope, const struct entry *entry, int from,
                                  int to)
{
    const struct ho_machine *machine = entry->subject;
    const char *events = NULL;

    for (const struct ho_edge *e = machine->edges; e < machine->edges + machine->edge_count; e++)
        if (e->next == to && e->variants & HO_BIT(entry->variant) && e->states & HO_BIT(from) &&
            ho_machine_edge(machine, entry->variant, from, e->event) == e)
            events = events ? ho_format(scope, "%s, %s", events, machine->events[e->event])
                            : machine->events[e->event];
    return events;
}

/* Breadth first from state 0, so that states which the variant never enters are left out. */
static void explain(struct page *page, const struct entry *entry)
{
    const char *const *names = ((const struct ho_machine *)entry->subject)->states;
    int reached[MOST_STATES] = { 0 }, count = 1;
    unsigned seen = HO_BIT(0);

    putchar('\n');
    if (page->markdown)
        printf("```mermaid\nstateDiagram-v2\n  [*] --> %s\n", names[0]);
    for (int i = 0; i < count; i++)
        for (int to = 0; to < MOST_STATES; to++) {
            const char *events = events_between(&page->scope, entry, reached[i], to);

            if (!events)
                continue;
            printf("  %s --> %s: %s\n", names[reached[i]], names[to], events);
            if (!(seen & HO_BIT(to)))
                reached[count++] = to;
            seen |= HO_BIT(to);
        }
    if (page->markdown)
        puts("```");
}

static void gather_variants(struct catalogue *catalogue, const struct ho_machine *machine,
                            const char *what)
{
    struct entry entry = { "machine", .explain = explain, .subject = machine };
    struct ho_phrase kind;

    for (; *(kind = ho_choice_name(machine->variants, entry.variant)).text; entry.variant++) {
        entry.doc = ho_format(&catalogue->page.scope, "%s of kind `%s`.", what, kind.text);
        catalogue_add(catalogue, kind.text, entry);
    }
}

void gather_machines(struct catalogue *catalogue)
{
    gather_variants(catalogue, &ho_handover_machine, "One attempt at a handover");
    gather_variants(catalogue, &ho_secondary_machine, "One procedure for secondary cells");
    catalogue_add(catalogue, ho_link_machine.name,
                  (struct entry){ "machine",
                                  .doc = "A UE's link: monitoring, failure and recovery.",
                                  .explain = explain, .subject = &ho_link_machine });
}
