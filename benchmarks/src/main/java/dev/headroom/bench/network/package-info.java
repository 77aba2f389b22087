/** A slower network, made in the clients. */
@NullMarked
package dev.headroom.bench.network;

import org.jspecify.annotations.NullMarked;
