/** Changes on MySQL and MariaDB, of which not all can be rolled back. */
@NullMarked
package dev.porthole.mysql.write;

import org.jspecify.annotations.NullMarked;
