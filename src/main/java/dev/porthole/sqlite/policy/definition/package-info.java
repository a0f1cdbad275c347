/** Definitions under a policy: what they name, and what may be shown of them. */
@NullMarked
package dev.porthole.sqlite.policy.definition;

import org.jspecify.annotations.NullMarked;
