#include "traces/study/recording.h"

#include "traces/store/model.h"

enum { PROGRESS_STEPS = 1000 };

static bool is_sound(const struct ho_run *run, struct ho_error *error)
{
    if (ho_run_error(run)->status != HO_OK)
        *error = *ho_run_error(run);
    return ho_run_error(run)->status == HO_OK;
}

bool ho_recording_begin(struct ho_recording *r, struct ho_error *error)
{
    if (r->note && r->run->untaught && !ho_model_path(r->run))
        r->note(r->context, &(struct ho_note_record){ .text = HO_TRAINS_FIRST });
    ho_model_teach(r->run, r->options);
    if (r->output)
        ho_run_listen(r->run, &ho_output_topic, r->output, r->context);
    if (r->note)
        ho_run_listen(r->run, &ho_note_topic, r->note, r->context);
    return is_sound(r->run, error) &&
           (!r->trace || (r->recorder = ho_recorder_open(r->trace, r->run, r->level, error)));
}

bool ho_recording_end(struct ho_recording *r, bool complete, struct ho_error *error)
{
    if (r->run->sim.started)
        ho_run_finish(r->run);
    if (r->recorder)
        r->id = ho_recorder_close(r->recorder, complete, error);
    r->recorder = NULL;
    r->complete = complete;
    return (r->id || !r->trace) && is_sound(r->run, error);
}

bool ho_record_once(struct ho_recording *r, struct ho_error *error)
{
    const atomic_int *stop = r->run->sim.stop;
    ho_time end = r->run->sim.scenario->end;
    int64_t known = ho_trace_find_run(r->trace, r->run, r->level);

    if (known < 0)
        return ho_trace_fail(r->trace, error);
    r->id = known;
    r->known = r->complete = known > 0;
    if (known || !ho_recording_begin(r, error))
        return known;
    for (int left = r->progress ? PROGRESS_STEPS - 1 : 0;
         left >= 0 && ho_run_until(r->run, end - end / PROGRESS_STEPS * left) && !(stop && *stop);
         left--)
        if (r->progress)
            r->progress(r->context, 1 - (double)left / PROGRESS_STEPS);
    return ho_recording_end(r, !(stop && *stop), error);
}
