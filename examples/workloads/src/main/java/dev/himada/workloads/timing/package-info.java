/** Times the workloads and the analytic families beside other libraries, each in a process of its own. */
package dev.himada.workloads.timing;
