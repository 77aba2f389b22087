/** The JSON bodies of the ledger's rows. A reader skips fields that it does not know. */
@NullMarked
package dev.headroom.internal.format;

import org.jspecify.annotations.NullMarked;
