/**
 * Other databases as schemas of one query: which of their columns it uses, and copies of those for
 * another engine.
 */
@NullMarked
package dev.porthole.attach;

import org.jspecify.annotations.NullMarked;
