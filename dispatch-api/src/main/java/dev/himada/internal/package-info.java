/**
 * The contracts between the engine and its back ends: a back end offers variants of families, and a family sorts its calls
 * into buckets by shape. The state of the public views is kept here too, out of the API.
 */
package dev.himada.internal;
