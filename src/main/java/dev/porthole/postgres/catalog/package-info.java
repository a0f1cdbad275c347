/** What a PostgreSQL database holds: tables, their sizes and samples of them. */
@NullMarked
package dev.porthole.postgres.catalog;

import org.jspecify.annotations.NullMarked;
