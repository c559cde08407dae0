/* A trace's tables, which follow from the topics, and the rows that go into them. */
#pragma once

#include "traces/store/trace.h"

/* In format 1 a plugin or a user could give a table a name that hosim has since taken. Returns what
 * goes before such a name, and "" for any other. */
const char *ho_schema_prefix_of_old(const char *table);

/* Each returns false with SQLite's error set. */

/* Brings a trace of any older format, or an empty file, to this one: makes the tables and columns
 * that are missing, which are NULL in the rows that it has, and renews the views. */
bool ho_schema_migrate(struct ho_trace *trace, const struct ho_registry *registry);

/* Does that, and readies the tables for rows. */
bool ho_schema_create(struct ho_trace *trace, const struct ho_registry *registry);

bool ho_schema_insert(struct ho_trace *trace, struct ho_trace_table *table, int64_t run,
                      const void *records, int count);

/* Indexes each table by run, if there are several runs. That is quicker after the first rows than
 * along with them. Without indexes a trace is slow to query but whole, so a failure is no error. */
void ho_schema_index(struct ho_trace *trace);

void ho_schema_close(struct ho_trace *trace);

/* The table of a topic that has one. */
static inline struct ho_trace_table *ho_schema_table(struct ho_trace *trace,
                                                     const struct ho_topic *topic)
{
    struct ho_trace_table *table = trace->tables;

    while (table->topic != topic)
        table++;
    return table;
}
