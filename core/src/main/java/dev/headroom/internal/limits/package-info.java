/**
 * Where limits come from: the definitions that an instance has met, and their functions' answers.
 */
@NullMarked
package dev.headroom.internal.limits;

import org.jspecify.annotations.NullMarked;
