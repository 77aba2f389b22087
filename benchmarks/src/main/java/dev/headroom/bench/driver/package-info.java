/** Makes load, and runs contenders in turns. */
@NullMarked
package dev.headroom.bench.driver;

import org.jspecify.annotations.NullMarked;
