/** Schemas as compact text, as DDL and as a diagram. */
@NullMarked
package dev.porthole.render.schema;

import org.jspecify.annotations.NullMarked;
