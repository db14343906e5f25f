package dev.himada.index;

/**
 * What a page keeps beside a vector.
 *
 * @param id counts the rows that were appended before this one, so a row that moves gets a new id
 * @param order the id with which the key was first added
 */
public record Row<K, V>(K key, V value, long id, long order) {}
