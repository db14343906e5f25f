package dev.himada.cli.csv;

import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a text file. Whatever is null is worked out from the file.
 *
 * @param delimiter what separates cells; a space stands for any run of spaces
 * @param skipLines the lines above the table
 * @param skipColumns the columns to the left of the numbers
 * @param columns how many columns to read, where more follow
 */
public record CsvDialect(
        @Nullable Character delimiter,
        @Nullable DecimalMark decimal,
        @Nullable Integer skipLines,
        @Nullable Integer skipColumns,
        @Nullable Integer columns) {}
