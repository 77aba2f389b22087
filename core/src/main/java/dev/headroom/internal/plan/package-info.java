/** The pure planner: what a batch of commands does to the rows that it has locked. */
@NullMarked
package dev.headroom.internal.plan;

import org.jspecify.annotations.NullMarked;
