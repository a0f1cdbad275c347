/** What a health check finds, and the checks that need nothing of one engine. */
@NullMarked
package dev.porthole.database.health;

import org.jspecify.annotations.NullMarked;
