/** Input bounds. Nothing in this package or below it is API. */
@NullMarked
package dev.headroom.internal;

import org.jspecify.annotations.NullMarked;
