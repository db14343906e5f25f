/** Reads numbers from CSV and other text, as people and spreadsheets save them. */
package dev.himada.cli.csv;
