package dev.himada.workloads;

import dev.himada.AdaptiveEngine;
import dev.himada.Formula;
import java.util.Random;

/** Prices European options by the formula of Black and Scholes. */
public final class BlackScholes {
    public static final String FORMULA = """
            spread = volatility * sqrt(years)
            d = (log(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / spread
            owed = strike * exp(-rate * years)
            call = spot * normcdf(d) - owed * normcdf(d - spread)
            put = call - spot + owed""";

    private BlackScholes() {}

    public static void main(String[] args) {
        int options = 5_000_000;
        Random random = new Random(1);
        double[] calls = new double[options];
        double[] puts = new double[options];
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            Formula.Binding prices = engine.formula("black-scholes", FORMULA + "\nvalue = sum(call + put)")
                    .bind()
                    .set("spot", random.doubles(options, 50, 150).toArray())
                    .set("strike", random.doubles(options, 50, 150).toArray())
                    .set("years", random.doubles(options, 0.1, 3).toArray())
                    .set("rate", 0.02)
                    .set("call", calls)
                    .set("put", puts);
            for (double volatility : new double[] {0.1, 0.2, 0.3}) {
                long start = System.nanoTime();
                double value = prices.set("volatility", volatility).run().scalar("value");
                System.out.printf(
                        "At a volatility of %.1f, the first call costs %.2f, its put %.2f, and all %,d pairs %,.0f. That took %d ms.%n",
                        volatility, calls[0], puts[0], options, value, (System.nanoTime() - start) / 1_000_000);
            }
        }
    }
}
