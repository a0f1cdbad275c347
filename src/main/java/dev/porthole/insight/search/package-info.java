/** Finds a text among a database's names, descriptions and values. */
@NullMarked
package dev.porthole.insight.search;

import org.jspecify.annotations.NullMarked;
