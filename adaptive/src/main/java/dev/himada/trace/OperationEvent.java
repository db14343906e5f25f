package dev.himada.trace;

import jdk.jfr.Label;
import jdk.jfr.Name;

/** One of the user's operations. */
@Name("dev.himada.Operation")
@Label("Operation")
public final class OperationEvent extends HimadaEvent {
    @Label("Name")
    public String name = "";

    @Label("Id")
    public long id;

    @Label("Parent Id")
    public long parentId;
}
