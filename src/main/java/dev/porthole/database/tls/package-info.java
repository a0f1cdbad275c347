/** A client's certificate and key, for the engines that log in with them. */
@NullMarked
package dev.porthole.database.tls;

import org.jspecify.annotations.NullMarked;
