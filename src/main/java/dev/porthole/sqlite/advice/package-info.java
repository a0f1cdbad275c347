/** Turns SQLite's complaints about SQL into a position and a likely fix. */
@NullMarked
package dev.porthole.sqlite.advice;

import org.jspecify.annotations.NullMarked;
