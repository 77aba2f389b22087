/** The servers, and the databases that a run makes on them. */
@NullMarked
package dev.headroom.bench.servers;

import org.jspecify.annotations.NullMarked;
