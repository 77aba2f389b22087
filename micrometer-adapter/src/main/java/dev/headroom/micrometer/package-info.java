/** Headroom's metrics and traces on Micrometer. */
@NullMarked
package dev.headroom.micrometer;

import org.jspecify.annotations.NullMarked;
