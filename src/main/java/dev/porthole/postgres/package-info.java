/** The PostgreSQL engine. */
@NullMarked
package dev.porthole.postgres;

import org.jspecify.annotations.NullMarked;
