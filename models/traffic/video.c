#include "models/traffic/video.h"

#define PARAMS(X) HO_VIDEO_PARAMS(X, downlink, unset, unset, unset, unset)
typedef struct {
    HO_MEMBERS(PARAMS)
} params;

#define JITTER_DEVIATIONS 2
#define SIZE_SPREAD 0.5

/* What goes in one direction. A pose update is counted as a frame of one packet. */
struct stream {
    HO_RING(struct frame {
        ho_time sent;
        int64_t last_seq;
        int bytes, awaited; /* packets that have neither arrived nor been lost */
        bool damaged;
    })
    frames;
    int64_t packets, known, late;
    ho_time budget;
};

struct video {
    struct ho_flow *flow;
    struct stream streams[HO_DIRECTIONS];
    ho_time first_frame; /* on the grid */
    struct ho_timer next_pose;
};

void ho_video_make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->pose_interval_ms > 0 && p->pose_interval_ms < 0.1)
        ho_refuse(sim, p, "%s.pose_interval_ms (%g) must be at least 0.1, or 0 for none",
                  ho_module_path(p->object.module).text, p->pose_interval_ms);
}

static double truncated_normal(struct ho_rng *rng, double deviation, double most)
{
    for (;;) {
        double x = deviation * ho_normal(rng);

        if (fabs(x) <= most)
            return x;
    }
}

/* `delay` is HO_NEVER for a frame that is not whole. */
static void judge(struct video *video, enum ho_direction direction, int64_t number, ho_time delay)
{
    const struct ho_flow *flow = video->flow;
    const struct ho_scenario *scenario = flow->plane->core->scenario;
    struct stream *stream = &video->streams[direction];
    const struct frame *frame = HO_RING_AT(stream->frames, number);
    bool late = delay == HO_NEVER || delay > stream->budget;

    if (frame->sent < scenario->warmup)
        return;
    stream->known++;
    stream->late += late;
    if (direction == flow->direction)
        ho_publish(ho_outlet(&scenario->sim->bus, &ho_video_frame_topic),
                   &(struct ho_video_frame_record){ flow->plane->ue->object.id, flow->id,
                                                    number + 1, frame->bytes, ho_to_ms(frame->sent),
                                                    ho_to_ms(delay), late });
}

static void settle(struct ho_flow *flow, enum ho_direction direction, int64_t seq, bool lost)
{
    struct video *video = flow->state;
    struct stream *stream = &video->streams[direction];
    int64_t number = stream->frames.first;

    if (flow->closed)
        return;
    for (int64_t last = stream->frames.end - 1; number < last;) {
        int64_t middle = (number + last) / 2;

        if (HO_RING_AT(stream->frames, middle)->last_seq < seq)
            number = middle + 1;
        else
            last = middle;
    }

    struct frame *frame = HO_RING_AT(stream->frames, number);

    frame->damaged |= lost;
    if (!--frame->awaited)
        judge(video, direction, number,
              frame->damaged ? HO_NEVER : ho_plane_now(flow->plane) - frame->sent);
    while (stream->frames.first < stream->frames.end &&
           !HO_RING_AT(stream->frames, stream->frames.first)->awaited)
        stream->frames.first++;
}

static void receive(struct ho_flow *flow, enum ho_direction direction,
                    const struct ho_packet *packet)
{
    settle(flow, direction, packet->seq, false);
}

static void lose(struct ho_flow *flow, enum ho_direction direction, const struct ho_packet *packet)
{
    settle(flow, direction, packet->seq, true);
}

/* The frame is entered first, since a packet may be lost as it is sent. */
static void send(struct video *video, enum ho_direction direction, int bytes, int packet_bytes)
{
    struct ho_flow *flow = video->flow;
    struct stream *stream = &video->streams[direction];
    int packets = (bytes + packet_bytes - 1) / packet_bytes;

    stream->packets += packets;
    *HO_RING_ADD(ho_plane_queue(flow->plane)->scope, stream->frames) =
        (struct frame){ ho_plane_now(flow->plane), stream->packets, bytes, packets, false };
    for (; bytes > 0; bytes -= packet_bytes)
        ho_flow_send(flow, direction, bytes < packet_bytes ? bytes : packet_bytes);
}

static void await(struct ho_flow *flow, struct ho_timer *timer, ho_time at)
{
    if (at < flow->stop)
        ho_timer_at(ho_plane_queue(flow->plane), timer, ho_later(at, ho_plane_now(flow->plane)),
                    HO_PHASE_TIMER);
}

static void await_frame(struct ho_flow *flow)
{
    const params *p = (const params *)flow->traffic;
    const struct video *video = flow->state;
    double most_ms = JITTER_DEVIATIONS * p->jitter_ms;
    double grid_ms = 1e3 * (double)video->streams[flow->direction].frames.end / p->fps;

    await(flow, &flow->timer,
          video->first_frame + ho_ms(grid_ms + most_ms +
                                     truncated_normal(&flow->source.rng, p->jitter_ms, most_ms)));
}

static void send_frame(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);
    const params *p = (const params *)flow->traffic;
    double share = 1 + truncated_normal(&flow->source.rng, p->size_deviation, SIZE_SPREAD);

    send(flow->state, flow->direction, (int)fmax(round(share * p->rate_mbps * 125e3 / p->fps), 1),
         p->packet_bytes);
    flow->source.pace = HO_STEADY;
    await_frame(flow);
}

static void send_pose(struct ho_timer *timer)
{
    struct video *video = HO_OWNER(timer, struct video, next_pose);
    struct ho_flow *flow = video->flow;
    const params *p = (const params *)flow->traffic;

    send(video, !flow->direction, p->pose_bytes, p->pose_bytes);
    await(flow, timer, ho_plane_now(flow->plane) + ho_ms(p->pose_interval_ms));
}

/* Each flow has a phase of its own, or all of a cell's frames would come at once. */
static void start(struct ho_flow *flow)
{
    const params *p = (const params *)flow->traffic;
    struct video *video = flow->state;
    ho_time now = ho_plane_now(flow->plane);
    double phase = ho_uniform(&flow->source.rng);

    video->flow = flow;
    video->streams[flow->direction].budget = flow->budget;
    video->streams[!flow->direction].budget = ho_ms(p->pose_budget_ms);
    video->first_frame = now + ho_ms(phase * 1e3 / p->fps);
    video->next_pose.fire = send_pose;
    flow->timer.fire = send_frame;
    await_frame(flow);
    if (p->pose_interval_ms > 0)
        await(flow, &video->next_pose, now + ho_ms(phase * p->pose_interval_ms));
}

/* Of the frames on their way, only those that can no longer be in time have a known fate. */
static void stop(struct ho_flow *flow)
{
    struct video *video = flow->state;

    ho_timer_stop(&video->next_pose);
    for (int direction = 0; direction < HO_DIRECTIONS; direction++) {
        const struct stream *stream = &video->streams[direction];

        for (int64_t number = stream->frames.first; number < stream->frames.end; number++) {
            const struct frame *frame = HO_RING_AT(stream->frames, number);

            if (frame->awaited &&
                (frame->damaged || ho_plane_now(flow->plane) - frame->sent > stream->budget))
                judge(video, direction, number, HO_NEVER);
        }
    }
}

static void summarise(const struct ho_flow *flow, ho_time span, struct ho_flow_record *record)
{
    const struct video *video = flow->state;
    const struct stream *frames = &video->streams[flow->direction],
                        *poses = &video->streams[!flow->direction];

    record->frames = frames->known;
    record->late_frames = frames->late;
    record->satisfied = frames->known ? 100 * frames->late < frames->known : HO_NO_INTEGER;
    record->poses = poses->packets ? poses->known : HO_NO_INTEGER;
    record->late_poses = poses->packets ? poses->late : HO_NO_INTEGER;
}

const struct ho_application ho_video_application = {
    .size = sizeof(struct video),
    .start = start,
    .receive = receive,
    .lose = lose,
    .stop = stop,
    .summarise = summarise,
};
