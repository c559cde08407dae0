/* A UE's last 1.6 s, as its periodic reports told them, and the record that Mukhtar and others'
 * classifiers read. A policy's memory for each UE starts with a struct ho_history; it names
 * ho_window_triggers and ho_window_connect, and gives every report to ho_window_add. */
#pragma once

#include "models/policy/policy.h"

enum { HO_WINDOW_STEPS = 16, HO_WINDOW_STEP_MS = 100 };

/* What is chosen between: the serving cell, and the report's first two neighbours. */
enum { HO_SERVING, HO_BEST, HO_SECOND, HO_CHOICES };

/* One step of a record. Those marked "each" are one for each choice. */
enum ho_window_feature {
    HO_F_RSRP,
    HO_F_RSSI, /* in one resource block */
    HO_F_CQI,
    HO_F_BEST_MARGIN,
    HO_F_SECOND_MARGIN,
    HO_F_RSRQ,                            /* each */
    HO_F_LOAD = HO_F_RSRQ + HO_CHOICES,   /* each */
    HO_F_USERS = HO_F_LOAD + HO_CHOICES,  /* each */
    HO_F_SMALL = HO_F_USERS + HO_CHOICES, /* each */
    HO_F_SPEED = HO_F_SMALL + HO_CHOICES,
    HO_F_SINCE_HANDOVER,
    HO_F_CLASS, /* one for each traffic class */
    HO_WINDOW_FEATURES = HO_F_CLASS + HO_TRAFFIC_CLASSES
};

/* A record is its steps, the oldest first. */
enum { HO_WINDOW_WIDTH = HO_WINDOW_STEPS * HO_WINDOW_FEATURES };

extern const char *const ho_window_names[HO_WINDOW_FEATURES];

/* One cell at one step. Every value is finite. */
struct ho_glimpse {
    int cell;
    float rsrp_dbm, rsrq_db, sinr_db, load, users;
};

/* All zeros is an empty one. */
struct ho_history {
    int joins;
    ho_time joined;
    int64_t added; /* the latest is at (added - 1) % HO_WINDOW_STEPS */
    struct ho_snapshot {
        int64_t step;
        float speed_mps, since_handover_s;
        int count;
        struct ho_glimpse cells[1 + HO_MAX_NEIGHBOURS]; /* the serving cell first */
    } moments[HO_WINDOW_STEPS];
};

int ho_window_triggers(const void *self, struct ho_trigger triggers[HO_MAX_TRIGGERS]);
void ho_window_connect(void *self, struct ho_host *host, int ue, int cell);

/* Keeps the first periodic report of each step. Returns whether the policy is consulted on it: the
 * best neighbour is at most 6 dB weaker than the serving cell, 200 ms or more after a handover. */
bool ho_window_add(struct ho_host *host, const struct ho_report *report);

/* A cell of the UE's latest report at each step, the oldest first. A step without a report repeats
 * the one before, and those before the first report repeat that. Where the cell was not listed it
 * has its next values, but is no stronger than the weakest cell of a full list. */
void ho_window_track(struct ho_host *host, int ue, int cell,
                     struct ho_glimpse track[HO_WINDOW_STEPS]);

/* The last `steps` of the record for the report just added. A neighbour that the report lacks is an
 * empty cell without a signal. */
void ho_window_record(struct ho_host *host, const struct ho_report *report, int steps,
                      float *record);

/* The choice's cell; 0 if the report has no such neighbour. */
static inline int ho_window_cell(const struct ho_report *report, int choice)
{
    if (choice == HO_SERVING)
        return report->serving.cell;
    return choice <= report->count ? report->neighbours[choice - 1].cell : 0;
}
