/** One consistent state of some databases: taking it, giving way to writers, and copying it. */
@NullMarked
package dev.porthole.sqlite.snapshot;

import org.jspecify.annotations.NullMarked;
