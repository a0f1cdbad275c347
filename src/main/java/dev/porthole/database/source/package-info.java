/** The databases that a server offers, and how a call chooses one. */
@NullMarked
package dev.porthole.database.source;

import org.jspecify.annotations.NullMarked;
