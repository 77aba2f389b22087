/** Real database servers for tests. Start from {@link dev.headroom.testservers.TestServer}. */
@NullMarked
package dev.headroom.testservers;

import org.jspecify.annotations.NullMarked;
