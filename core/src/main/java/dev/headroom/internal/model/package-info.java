/** Counters, windows, requests and history as values. */
@NullMarked
package dev.headroom.internal.model;

import org.jspecify.annotations.NullMarked;
