/** What is measured: one class for each workload. */
@NullMarked
package dev.headroom.bench.workloads;

import org.jspecify.annotations.NullMarked;
