/* Scores a search, partly against the true channel. Nothing here returns a value or changes what
 * it is given, so the truth cannot reach a decision. */
#pragma once

#include "policies/papers/blind/search.h"

struct ho_score *ho_score_open(const struct ho_search *search);

/* The UE's cell has become, or has ceased to be, a poor one below the top layer. */
void ho_score_searching(struct ho_score *score, int ue, bool searching);

void ho_score_attempt(struct ho_score *score, const struct ho_opportunity_record *attempt,
                      bool success);

/* At the time of the decision. */
void ho_score_skip(struct ho_score *score, const struct ho_opportunity_record *opportunity);

/* As metrics, which leave out the warm-up. */
void ho_score_publish(const struct ho_score *score);
