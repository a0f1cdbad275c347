package dev.porthole.sqlite.guard;

import dev.porthole.sqlite.ffi.Access;
import java.util.Optional;

/** Judges what a statement would do. */
public interface Rules {
  /** Why this access is refused, as a sentence with the next step; empty if it is allowed. */
  Optional<String> refusal(Access access);
}
