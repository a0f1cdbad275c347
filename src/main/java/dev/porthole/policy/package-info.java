/** The owner's rules on what is hidden and masked, apart from any engine. */
@NullMarked
package dev.porthole.policy;

import org.jspecify.annotations.NullMarked;
