/** What keeps an assistant's SQL to the data on MySQL and MariaDB. */
@NullMarked
package dev.porthole.mysql.guard;

import org.jspecify.annotations.NullMarked;
