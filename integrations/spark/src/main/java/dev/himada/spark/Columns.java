package dev.himada.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Finds and checks the columns that a caller names. */
final class Columns {
    private Columns() {}

    static int index(StructType schema, String name) {
        List<String> names = Arrays.asList(schema.fieldNames());
        int index = names.indexOf(Objects.requireNonNull(name, "a column's name"));
        if (index < 0 || index != names.lastIndexOf(name)) {
            throw new IllegalArgumentException(
                    "there is " + (index < 0 ? "no" : "more than one") + " column '" + name + "' among " + names);
        }
        return index;
    }

    /** Returns a reference in which dots and backticks stand for themselves. */
    static Column reference(StructType schema, String name) {
        return functions.col("`" + schema.fieldNames()[index(schema, name)].replace("`", "``") + "`");
    }

    /** Returns the size of an element of a column of vectors. */
    static int elementBytes(StructType schema, String name) {
        DataType type = schema.fields()[index(schema, name)].dataType();
        if (type instanceof ArrayType array && array.elementType().equals(DataTypes.FloatType)) {
            return Float.BYTES;
        }
        if (type instanceof ArrayType array && array.elementType().equals(DataTypes.DoubleType)) {
            return Double.BYTES;
        }
        throw new IllegalArgumentException(
                "column '" + name + "' is " + type.simpleString() + " but must be array<float> or array<double>");
    }

    /** Refuses a name that Spark, which ignores case by default, could not tell from another. */
    static void requireNew(StructType schema, String name) {
        Objects.requireNonNull(name, "output");
        if (Arrays.stream(schema.fieldNames()).anyMatch(name::equalsIgnoreCase)) {
            throw new IllegalArgumentException("the output column '" + name + "' already exists");
        }
    }
}
