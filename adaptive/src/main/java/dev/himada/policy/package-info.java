/** Pure decisions, with no thread, clock or file: predictions, margins, drift, heat and the budget. */
package dev.himada.policy;
