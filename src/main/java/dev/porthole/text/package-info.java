/** Counts, lists and excerpts in words, for every layer above. */
@NullMarked
package dev.porthole.text;

import org.jspecify.annotations.NullMarked;
