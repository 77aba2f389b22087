/** Turns measurements into tables and charts. */
@NullMarked
package dev.headroom.bench.report;

import org.jspecify.annotations.NullMarked;
