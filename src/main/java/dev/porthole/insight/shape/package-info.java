/** A query's structure with its names resolved. The only package that knows the SQL parser. */
@NullMarked
package dev.porthole.insight.shape;

import org.jspecify.annotations.NullMarked;
