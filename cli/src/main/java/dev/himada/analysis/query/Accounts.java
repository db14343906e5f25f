package dev.himada.analysis.query;

import dev.himada.policy.Account;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What each family's calls took and what the engine saved, as every tool shows it. */
public final class Accounts {
    public static final String NOTE =
            "Savings are net of tuning. They scale the time on each variant by how the races found it to compare."
                    + " Where no race timed plain Java, its time is estimated, and may be off by a factor of two or three.";

    record Row(
            String family,
            long calls,
            double spentNanos,
            long races,
            String firstChoice,
            double savedOverItNanos,
            double savedOverPlainJavaNanos,
            String plainJava) {}

    private Accounts() {}

    /** Takes the latest account of each family in each engine, by a key that starts with the family. */
    public static Section section(Map<List<String>, Account> accounts) {
        Map<String, Account> families = new TreeMap<>();
        accounts.forEach((key, account) -> families.merge(key.getFirst(), account, Account::plus));
        return Section.ranked(
                "accounts",
                Row.class,
                families.entrySet().stream().map(one -> row(one.getKey(), one.getValue())),
                Row::spentNanos);
    }

    private static Row row(String family, Account account) {
        return new Row(
                family,
                account.calls(),
                (double) account.time().toNanos(),
                account.races(),
                account.verdict(),
                (double) account.savedOverFirstChoice().toNanos(),
                (double) account.savedOverPlainJava().toNanos(),
                account.plainJavaEstimated() ? "estimated" : "raced");
    }
}
