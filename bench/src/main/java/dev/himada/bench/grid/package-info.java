/** The default benchmark: each family, size and storage kind is a cell, and each contender in a cell gets its own JMH fork. */
package dev.himada.bench.grid;
