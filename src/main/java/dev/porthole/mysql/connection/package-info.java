/** The URL, and one connection through the MariaDB driver. */
@NullMarked
package dev.porthole.mysql.connection;

import org.jspecify.annotations.NullMarked;
