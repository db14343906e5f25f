package dev.himada.trace;

import dev.himada.Snapshot;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

/** One family's totals, as its engine's snapshot has them. */
@Name("dev.himada.Account")
@Label("Account")
public final class AccountEvent extends HimadaEvent {
    @Label("Family")
    public String family = "";

    @Label("Since")
    @Description("When the totals began. A later event with the same family and start replaces this one")
    public String since = "";

    @Label("Calls")
    public long calls;

    @Label("Time")
    @Timespan
    public long nanos;

    @Label("Saved over the First Choice")
    @Timespan
    public long savedOverFirstChoice;

    @Label("Saved over Plain Java")
    @Timespan
    public long savedOverPlainJava;

    @Label("Plain Java Estimated")
    public boolean plainJavaEstimated;

    @Label("Races")
    public long races;

    @Label("Left the First Choice")
    public boolean leftFirstChoice;

    public static void emit(String family, String since, Snapshot.Usage usage) {
        AccountEvent event = new AccountEvent();
        event.family = family;
        event.since = since;
        event.calls = usage.calls();
        event.nanos = usage.time().toNanos();
        event.savedOverFirstChoice = usage.savedOverFirstChoice().toNanos();
        event.savedOverPlainJava = usage.savedOverPlainJava().toNanos();
        event.plainJavaEstimated = usage.plainJavaEstimated();
        event.races = usage.races();
        event.leftFirstChoice = usage.leftFirstChoice();
        event.commit();
    }
}
