/* K-means as a classifier: a row gets the shares of the classes in the nearest cluster. Features
 * are standardised on the rows that it is fitted to, and a missing one counts as its mean. */
#pragma once

#include "models/policy/trained_model.h"
#include "policies/ml/dataset.h"

enum { HO_MAX_CLUSTERS = 4096 };

struct ho_kmeans_settings {
    int classes;  /* every label is one of them */
    int clusters; /* 1 to HO_MAX_CLUSTERS; there are fewer if fewer rows differ */
    int seed;
};

/* Only read once made, so threads may share one. */
struct ho_kmeans {
    int width, classes, clusters;
    struct ho_feature *features; /* their scaling */
    float *centres;              /* standardised, in blocks: see ho_kmeans_centre */
    float *shares;               /* cluster after cluster, by class */
};

/* Arthur and Vassilvitskii's k-means++, then Lloyd's steps. Weights count in the shares, not in
 * the centres. The result is in the rows' scope. */
struct ho_kmeans ho_kmeans_fit(const struct ho_kmeans_settings *settings,
                               const struct ho_dataset *data);

/* One coordinate of a centre, in its feature's own unit. */
double ho_kmeans_centre(const struct ho_kmeans *kmeans, int cluster, int feature);

/* Fills in a probability for each class, and returns the cluster. */
int ho_kmeans_predict(const struct ho_kmeans *kmeans, const float *features, float *probabilities);

void ho_kmeans_save(const struct ho_kmeans *kmeans, struct ho_knowledge *knowledge,
                    const char *part, const char *const *names);

/* Refuses clusters that are damaged, or were not made for those classes and just those features. */
struct ho_kmeans ho_kmeans_load(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                const char *part, int classes, const char *const *names, int width);
