/** SQL as text, with no engine behind it: tokens, statements, quoting and near names. */
@NullMarked
package dev.porthole.sql;

import org.jspecify.annotations.NullMarked;
