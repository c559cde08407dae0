/* The topic bus. A topic lists its fields once; from the list come its record, its trace table,
 * its Lua payload and its page in the manual:
 *
 *     #define PING_FIELDS(X, T) X(T, REAL, t_ms, "When") X(T, ID, peer, cell, "The other cell")
 *     HO_RECORD(ping, PING_FIELDS);
 *     HO_TOPIC(ping, PING_FIELDS, "pings", HO_LEVEL_EVENTS, "A row for each ping.");
 */
#pragma once

#include "core/base/scope.h"

#include <stdint.h>

#define HO_NO_INTEGER INT64_MIN

enum ho_field_type {
    HO_FIELD_INTEGER, /* absent if HO_NO_INTEGER */
    HO_FIELD_REAL,    /* absent unless finite */
    HO_FIELD_TEXT,    /* absent if NULL; it must last as long as the run */
    HO_FIELD_ID,      /* of an object of some kind; absent if 0 */
    HO_FIELD_VALUE,
};

/* The text if there is one, else the number. */
struct ho_value {
    const char *text;
    double number;
};

struct ho_field {
    const char *name, *kind, *doc;
    enum ho_field_type type;
    size_t offset;
};

/* The least trace level that stores a topic. */
enum ho_level { HO_LEVEL_SUMMARY, HO_LEVEL_EVENTS, HO_LEVEL_FULL, HO_LEVEL_SLOTS, HO_LEVEL_NEVER };

struct ho_topic {
    const char *name, *table, *doc;
    enum ho_level level;
    size_t size;
    const struct ho_field *fields; /* ends with a row that has no name */
};

/* clang-format off */

/* Declares struct ho_NAME_record and ho_NAME_topic. */
#define HO_RECORD(name, FIELDS) \
    struct ho_##name##_record { FIELDS(HO_RECORD_MEMBER, ) }; \
    extern const struct ho_topic ho_##name##_topic

/* In a plugin, this adds a descriptor to one of its lists. */
#define HO_ENROL(list, type, symbol)

/* Defines the topic. The build registers it if the macro starts a line. */
#define HO_TOPIC(name, FIELDS, table, level, doc) \
    HO_ENROL(ho_topics, ho_topic, ho_##name##_topic) \
    const struct ho_topic ho_##name##_topic = { \
        #name, table, doc, level, sizeof(struct ho_##name##_record), \
        (const struct ho_field[]){ FIELDS(HO_FIELD_ROW, struct ho_##name##_record) { 0 } } }

#define HO_RECORD_MEMBER(T, type, name, ...) HO_RECORD_##type name;
#define HO_RECORD_INTEGER int64_t
#define HO_RECORD_REAL double
#define HO_RECORD_TEXT const char *
#define HO_RECORD_ID int
#define HO_RECORD_VALUE struct ho_value

#define HO_FIELD_ROW(T, type_, name_, ...) \
    { .name = #name_, .type = HO_FIELD_##type_, .offset = offsetof(T, name_), \
      HO_FIELD_ROW_##type_(__VA_ARGS__) },
#define HO_FIELD_ROW_INTEGER(doc_) .doc = (doc_)
#define HO_FIELD_ROW_REAL(doc_) .doc = (doc_)
#define HO_FIELD_ROW_TEXT(doc_) .doc = (doc_)
#define HO_FIELD_ROW_VALUE(doc_) .doc = (doc_)
#define HO_FIELD_ROW_ID(kind_, doc_) .kind = #kind_, .doc = (doc_)
/* clang-format on */

typedef void ho_listener(void *context, const void *record);

/* One topic in one run. Publishers keep theirs, so that a topic nobody hears costs one test. */
struct ho_outlet {
    const struct ho_topic *topic;
    HO_LIST(struct ho_subscription {
        ho_listener *listener;
        void *context;
    })
    subscriptions;
    const struct ho_bus *bus;
};

struct ho_bus {
    struct ho_scope *scope;
    HO_LIST(struct ho_outlet *) outlets;
    struct ho_lockstep *lockstep; /* while it runs events */
    struct ho_outlet unheard;     /* of no topic */
};

struct ho_outlet *ho_outlet(struct ho_bus *bus, const struct ho_topic *topic);
void ho_subscribe(struct ho_bus *bus, const struct ho_topic *topic, ho_listener *listener,
                  void *context);

/* Calls each listener, in order of subscription: now, or when events in lock-step have run. */
void ho_publish(const struct ho_outlet *outlet, const void *record);

static inline bool ho_heard(const struct ho_outlet *outlet)
{
    return outlet->subscriptions.count > 0;
}

/* Any field of a record. An absent one has no text, and a number that is not finite. */
struct ho_value ho_field_value(const struct ho_field *field, const void *record);
