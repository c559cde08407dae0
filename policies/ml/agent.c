#include "policies/ml/agent.h"

HO_TOPIC(decision, HO_DECISION_FIELDS, "decisions", HO_LEVEL_FULL,
         "Each decision of `qlearning`, `dqn` and `prqf`.");

int ho_class_of(double value, const float *edges, int count)
{
    int reached = 0;

    for (int i = 0; i < count; i++)
        reached += value >= edges[i];
    return reached;
}

void ho_agent_start(const void *self, struct ho_explorer *explorer, struct ho_host *host)
{
    const struct ho_agent *p = self;

    for (int i = 0; i < p->passes.count; i++)
        if (p->passes.at[2 * i] < 0 || p->passes.at[2 * i + 1] < 0 || p->passes.at[2 * i + 1] > 1)
            ho_refuse(host->sim, p,
                      "passes: row %d needs a duration from 0, and an epsilon from 0 to 1", i + 1);
    ho_explorer_start(explorer, host, p->epsilon);
}

void ho_explorer_start(struct ho_explorer *explorer, struct ho_host *host, double epsilon)
{
    if (!explorer->training)
        explorer->epsilon = epsilon;
    explorer->rng = ho_run_rng(host->sim, "exploration", 0, 0);
    explorer->decisions = ho_outlet(&host->sim->bus, &ho_decision_topic);
    explorer->reward_sum = 0;
    explorer->rewards = 0;
}

int ho_agent_triggers(enum ho_quantity best_by, struct ho_trigger triggers[HO_MAX_TRIGGERS])
{
    triggers[0] =
        (struct ho_trigger){ .event = HO_PERIODIC, .quantity = best_by, .each_carrier = true };
    return 1;
}

struct ho_situation ho_agent_observe(struct ho_host *host, const struct ho_report *report)
{
    struct ho_situation situation = {
        .report = report,
        .serving = host->cell(host, report->serving.cell),
        .rate_mbps = host->rate_mbps(host, report->serving.cell, report->serving.value[HO_SINR]),
        .options = { &report->serving },
    };

    for (int i = report->count - 1; i >= 0; i--)
        situation.options[1 + host->cell(host, report->neighbours[i].cell).rat] =
            &report->neighbours[i];
    return situation;
}

double ho_agent_reward(const void *self, struct ho_explorer *explorer,
                       const struct ho_situation *next, bool moved)
{
    static const float edges_db[] = { 0, 10, 20 }, rewards[] = { -1, -0.5F, 0.5F, 1 };
    const struct ho_agent *p = self;
    double reward = p->reward == HO_REWARD_RATE
                        ? next->rate_mbps / p->reward_mbps - 1
                        : rewards[ho_class_of(next->report->serving.value[HO_SINR], edges_db,
                                              HO_COUNT(edges_db))];

    reward -= moved ? p->handover_cost : 0;
    explorer->reward_sum += reward;
    explorer->rewards++;
    return reward;
}

int ho_agent_pick(struct ho_explorer *explorer, const float values[HO_ACTIONS], bool *explored)
{
    int allowed[HO_ACTIONS] = { 0 }, count = 1, action = 0;

    for (int a = 1; a < HO_ACTIONS; a++) {
        if (!isnan(values[a]))
            allowed[count++] = a;
        action = values[a] > values[action] ? a : action;
    }
    *explored = count > 1 && ho_uniform(&explorer->rng) < explorer->epsilon;
    return *explored ? allowed[ho_random_bits(&explorer->rng) % (unsigned)count] : action;
}

int ho_agent_choose(struct ho_explorer *explorer, const struct ho_situation *situation,
                    const float values[HO_ACTIONS], double gate)
{
    const struct ho_report *report = situation->report;
    bool explored = false;
    int action = ho_agent_pick(explorer, values, &explored);

    ho_publish(explorer->decisions,
               &(struct ho_decision_record){
                   ho_to_ms(report->sent), report->ue, report->serving.cell,
                   action ? situation->options[action]->cell : 0, explored, gate, values[0],
                   values[1 + HO_LTE], values[1 + HO_NR], values[1 + HO_MMWAVE] });
    return action;
}

void ho_agent_train(const void *self, struct ho_explorer *explorer, struct ho_trainer *trainer,
                    const struct ho_policy_model *agent)
{
    const struct ho_agent *p = self;
    int count = p->passes.count ? p->passes.count : p->episodes;

    explorer->training = true;
    for (int i = 0; i < count; i++) {
        double done = count > 1 ? (double)i / (count - 1) : 0;

        explorer->epsilon = p->passes.count
                                ? p->passes.at[2 * i + 1]
                                : p->first_epsilon + done * (p->epsilon - p->first_epsilon);
        trainer->episode(trainer, agent, p->passes.count ? p->passes.at[2 * i] : p->episode_s);
        ho_know_figure(trainer->knowledge, "reward", i + 1,
                       explorer->reward_sum / (double)explorer->rewards);
    }
}
