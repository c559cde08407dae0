#include "models/traffic/tcp/connection.h"

/* clang-format off */
#define PARAMS(X) \
    HO_TCP_PARAMS(X) \
    X(INTEGER, bytes, 500000, 1, 2e9, "Size of each file") \
    X(NUMBER, interval_ms, 200, 1, HO_MAX_DELAY_MS, "Mean time from one file's arrival to the next's")
/* clang-format on */
HO_PARAMS(PARAMS);

/* A place in the stream of files. Each end draws the same times, so no backlog is stored. */
struct place {
    struct ho_rng rng;
    ho_time at;
    int64_t before;
};

struct ftp {
    struct ho_connection connection;
    struct place to_write, to_finish;
};

static const params *params_of(const struct ho_flow *flow)
{
    return (const params *)flow->traffic;
}

static void advance(const struct ho_flow *flow, struct place *place)
{
    place->at += ho_ms(ho_exponential(&place->rng, params_of(flow)->interval_ms));
    place->before++;
}

static void await_file(struct ho_flow *flow)
{
    struct ftp *ftp = flow->state;

    advance(flow, &ftp->to_write);
    if (ftp->to_write.at < flow->stop)
        ho_timer_at(ho_plane_queue(flow->plane), &flow->timer, ftp->to_write.at, HO_PHASE_TIMER);
}

static void write_file(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);

    ho_connection_write(flow, params_of(flow)->bytes);
    await_file(flow);
}

static void start(struct ho_flow *flow)
{
    struct ftp *ftp = flow->state;

    ho_connection_open(flow);
    ftp->to_write = (struct place){ flow->source.rng, ho_plane_now(flow->plane), -1 };
    flow->timer.fire = write_file;
    await_file(flow);
    ftp->to_finish = ftp->to_write;
}

static void end_file(struct ho_flow *flow, bool finished)
{
    struct ftp *ftp = flow->state;

    ho_connection_publish_file(flow, params_of(flow)->bytes, ftp->to_finish.at, finished);
    advance(flow, &ftp->to_finish);
}

static void receive(struct ho_flow *flow, enum ho_direction direction,
                    const struct ho_packet *packet)
{
    const struct ftp *ftp = flow->state;

    ho_connection_receive(flow, direction, packet);
    while (ftp->connection.receiver.next >= (ftp->to_finish.before + 1) * params_of(flow)->bytes)
        end_file(flow, true);
}

static void stop(struct ho_flow *flow)
{
    const struct ftp *ftp = flow->state;

    while (ftp->to_finish.before < ftp->to_write.before)
        end_file(flow, false);
    ho_connection_stop(flow);
}

static const struct ho_application application = {
    .size = sizeof(struct ftp),
    .tells_progress = true,
    .start = start,
    .receive = receive,
    .lose = ho_connection_lose,
    .stop = stop,
    .summarise = ho_connection_summarise,
};

HO_MODULE(ho_traffic_model, traffic_ftp) = {
    { HO_NAMED("traffic", "ftp"),
      .doc = "3GPP's FTP model 3 (TR 36.872): files at independent random times, one after another "
             "on a TCP connection." },
    .application = &application,
};
