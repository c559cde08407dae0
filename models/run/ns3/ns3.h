/* A policy inside ns-3, whose LTE module has the cells, the UEs and the clock. Here it is a run
 * like any other, which knows only what ns-3 tells it. traces/study/ns3.h opens one. Both headers
 * are also C++.
 *
 * Cells and UEs count from 1. Times are nanoseconds, and never go back. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HO_LTE_MOST_CELLS = 8 };

struct ho_ns3;

struct ho_ns3_cell {
    double x_m, y_m, z_m;
    double azimuth_deg; /* clockwise from north, or NaN */
    double power_dbm, freq_mhz;
    int resource_blocks;
};

struct ho_ns3_place {
    double at_m[3], velocity_mps[3];
};

struct ho_ns3_simulator {
    const char *name;
    const char *program;   /* the file that is running */
    const char *arguments; /* all else that is known to shape the run, but its seed */
    int64_t seed;
    const struct ho_ns3_cell *cells;
    int cell_count, ue_count;
    double period_ms; /* of measurements */
    int rsrp_filter_k, rsrq_filter_k;
    double noise_figure_db;
    double qout_db;      /* minus infinity if links never fail */
    double rsrq_bias_db; /* by which its RSRQ is above the standard's */

    void *context;
    struct ho_ns3_place (*locate)(void *context, int ue);

    /* Starts a handover and returns NULL, or else a lasting word for why it cannot. */
    const char *(*hand_over)(void *context, int ue, int target);

    /* A line that the script prints, or a note. */
    void (*say)(void *context, const char *text, bool is_note);
};

/* A trigger as ReportConfigEUTRA has it (TS 36.331, 6.3.5). */
struct ho_lte_trigger {
    int event; /* 1 for A1, up to 5 */
    bool on_rsrq;
    int a3_offset, hysteresis;  /* in half decibels */
    int threshold1, threshold2; /* as ranges */
    int ttt_ms;
    int interval; /* 0 for ms120, up to 12 for min60 */
};

/* Levels are ranges (TS 36.133, 9.1). The serving cell comes first, and then the strongest. */
struct ho_lte_report {
    int ue, trigger, count;
    struct ho_lte_reading {
        int cell, rsrp, rsrq;
    } cells[1 + HO_LTE_MOST_CELLS];
};

enum ho_ns3_news {
    HO_NS3_CONNECTED, /* to the cell, other than by a handover */
    HO_NS3_PREPARING, /* a handover that the policy did not order */
    HO_NS3_REJECTED,
    HO_NS3_COMMANDED, /* the UE has the command, and leaves for the cell */
    HO_NS3_COMPLETED,
    HO_NS3_ACCESS_FAILED,
    HO_NS3_LINK_FAILED,
    HO_NS3_RELEASED,
};

/* Gives the trigger of that number, from 1, which every UE must have. False past the last. */
bool ho_ns3_trigger(const struct ho_ns3 *bridge, int number, struct ho_lte_trigger *trigger);

/* These return false after an error; the bridge can then only be closed. Advance it at least every
 * millisecond, so that the script's own timers are on time. */
bool ho_ns3_advance(struct ho_ns3 *bridge, int64_t now);
bool ho_ns3_report(struct ho_ns3 *bridge, int64_t now, const struct ho_lte_report *report);
bool ho_ns3_tell(struct ho_ns3 *bridge, int64_t now, int ue, enum ho_ns3_news news, int cell);

/* The latest state of a UE's link, given at an even rate. */
void ho_ns3_link(struct ho_ns3 *bridge, int ue, int cell, double rsrp_dbm, double sinr_db);

/* A UE's measurement of any cell, once a period and before the L3 filter. It is only traced. */
void ho_ns3_measure(struct ho_ns3 *bridge, int ue, int cell, double rsrp_dbm, double rsrq_db);

/* The cell has sent data on that many resource blocks, for one subframe. */
void ho_ns3_airtime(struct ho_ns3 *bridge, int cell, int resource_blocks);
