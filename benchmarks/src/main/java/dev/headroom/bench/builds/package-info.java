/** The builds of Headroom that a run measures, and the way to each. */
@NullMarked
package dev.headroom.bench.builds;

import org.jspecify.annotations.NullMarked;
