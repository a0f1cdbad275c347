/**
 * What any engine offers: sessions, rows, values, deadlines, failures and the set of open
 * databases.
 */
@NullMarked
package dev.porthole.database;

import org.jspecify.annotations.NullMarked;
