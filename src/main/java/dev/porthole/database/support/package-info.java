/** What engines share: advice on errors, counting, sampling and binding. */
@NullMarked
package dev.porthole.database.support;

import org.jspecify.annotations.NullMarked;
