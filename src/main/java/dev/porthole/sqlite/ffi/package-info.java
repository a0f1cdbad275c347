/** A thin mirror of SQLite's C objects, and the only code that touches native memory. */
@NullMarked
package dev.porthole.sqlite.ffi;

import org.jspecify.annotations.NullMarked;
