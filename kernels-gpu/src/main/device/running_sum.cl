/* Kahan's sum, whose error does not grow with the count. An infinite total has no remainder, which would be NaN. */
typedef struct {
    real total;
    real excess;
} running_sum;

FUNCTION void accumulate(running_sum *sum, real term) {
    real corrected = term - sum->excess;
    real total = sum->total + corrected;
    sum->excess = fabs(total) < INFINITE ? (total - sum->total) - corrected : 0;
    sum->total = total;
}
