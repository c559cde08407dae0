#include "models/rrc/procedure_message.h"

#include "models/rrc/rrc.h"

void ho_message_send(struct ho_procedure_message *message, struct ho_rrc *rrc, int event,
                     ho_time delay)
{
    message->event = event;
    message->lost = message->on_srb = false;
    ho_timer_in(ho_rrc_queue(rrc), &message->transit.timer, delay);
}

void ho_message_signal(struct ho_procedure_message *message, struct ho_rrc *rrc, int event,
                       enum ho_direction direction, int bytes)
{
    message->event = event;
    message->on_srb = true;
    ho_srb_send(rrc->user_plane, ho_signalling_group(rrc), direction, bytes, &message->transit);
}

bool ho_message_retry(struct ho_procedure_message *message, struct ho_rrc *rrc)
{
    bool first = !message->lost;

    message->lost = true;
    ho_timer_in(ho_rrc_queue(rrc), &message->transit.timer, ho_ms(rrc->ran->handover->retry_ms));
    return first;
}

void ho_message_withdraw(struct ho_procedure_message *message)
{
    ho_timer_stop(&message->transit.timer);
    if (message->on_srb)
        ho_srb_forget(&message->transit);
    message->on_srb = false;
}
