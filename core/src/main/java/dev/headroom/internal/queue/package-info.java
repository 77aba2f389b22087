/** Group commit: the queue, its batches, retries and deadlines. */
@NullMarked
package dev.headroom.internal.queue;

import org.jspecify.annotations.NullMarked;
