/** The engine for MySQL and MariaDB. */
@NullMarked
package dev.porthole.mysql;

import org.jspecify.annotations.NullMarked;
