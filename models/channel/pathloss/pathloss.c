#include "models/channel/pathloss/pathloss.h"

HO_VECTOR void ho_straight_loss(struct ho_path *path, double at_1m_db, double exponent,
                                double sigma_db)
{
    HO_EACH_LANE (i) {
        path->loss_db[i] = (float)at_1m_db + (float)(10 * exponent) * path->log_distance[i];
        path->sigma_db[i] = (float)sigma_db;
    }
}
