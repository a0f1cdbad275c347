/** The sockets that the driver is given, so that it logs in and uses TLS as libpq does. */
@NullMarked
package dev.porthole.postgres.wire.socket;

import org.jspecify.annotations.NullMarked;
