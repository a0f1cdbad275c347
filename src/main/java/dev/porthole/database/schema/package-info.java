/** What a database holds and how a query would run, as plain records. */
@NullMarked
package dev.porthole.database.schema;

import org.jspecify.annotations.NullMarked;
