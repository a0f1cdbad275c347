package dev.porthole.database.support;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** A call's deadline, and the slice of it that the work under way may have. For one thread. */
public final class SlicedDeadline {
  private final Deadline call;
  private Deadline current;

  public SlicedDeadline(Deadline call) {
    this.call = call;
    current = call;
  }

  /** When the work under way must stop. */
  public Deadline current() {
    return current;
  }

  public boolean isInSlice() {
    return !current.equals(call);
  }

  /** Throws if the call or the slice is over. */
  public void check() {
    call.check();
    current.check();
  }

  /** See {@link Session#within}. */
  public <T> Optional<T> within(Duration slice, Supplier<T> work) {
    Deadline outer = current;
    current = new Deadline(outer.share(1, slice));
    try {
      return Optional.of(work.get());
    } catch (Failure e) {
      call.check();
      outer.check();
      if (current.isOver() && e.kind() == Failure.Kind.TIMED_OUT) {
        return Optional.empty();
      }
      throw e;
    } finally {
      current = outer;
    }
  }
}
