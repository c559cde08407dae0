#include "policies/ml/neural/loss.h"

#include "core/base/vector.h"

double ho_squared_error(const float *out, const float *targets, int rows, int width,
                        float *gradient)
{
    float sum = 0, slope = 2 / (float)rows;

#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < rows * width; i++) {
        float difference = out[i] - targets[i], error = isnan(targets[i]) ? 0 : difference;

        sum += error * error;
        gradient[i] = slope * error;
    }
    return (double)sum / rows;
}

float ho_softmax(const float *scores, int count, float *probabilities)
{
    float most = scores[0], sum = 0;

    for (int i = 1; i < count; i++)
        most = ho_maxf(scores[i], most);
    for (int i = 0; i < count; i++)
        sum += probabilities[i] = expf(scores[i] - most);
    for (int i = 0; i < count; i++)
        probabilities[i] /= sum;
    return most + logf(sum);
}

double ho_cross_entropy(const float *out, const float *targets, int rows, int width,
                        float *gradient)
{
    double sum = 0;

    for (int first = 0; first < rows * width; first += width) {
        float log_sum = ho_softmax(out + first, width, gradient + first), weight = 0;

        for (int i = first; i < first + width; i++)
            weight += targets[i];
        for (int i = first; i < first + width; i++) {
            sum += targets[i] * (log_sum - out[i]);
            gradient[i] = (weight * gradient[i] - targets[i]) / (float)rows;
        }
    }
    return sum / rows;
}
