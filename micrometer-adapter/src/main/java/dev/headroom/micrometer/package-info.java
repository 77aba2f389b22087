/** Headroom's metrics on Micrometer. */
@NullMarked
package dev.headroom.micrometer;

import org.jspecify.annotations.NullMarked;
