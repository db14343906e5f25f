/** What every benchmark is made of: child processes, a timer that interleaves its contenders, and the report of the results. */
package dev.himada.tools.timing;
