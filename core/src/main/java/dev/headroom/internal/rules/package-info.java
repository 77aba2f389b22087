/** Every decision, as pure functions with the time passed in. */
@NullMarked
package dev.headroom.internal.rules;

import org.jspecify.annotations.NullMarked;
