/** Work beside the requests: sweeping, retention and reconciliation. */
@NullMarked
package dev.headroom.internal.audit;

import org.jspecify.annotations.NullMarked;
